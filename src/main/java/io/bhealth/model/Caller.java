package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** Who ran a hook. Root and the owner of the state directory are privileged. */
public record Caller(String user, boolean privileged) {
  public boolean mayRun(@Nullable String jobOwner) {
    return privileged || jobOwner == null || jobOwner.equals(user);
  }
}
