package io.bhealth.hook;

import io.bhealth.host.Occasion;
import io.bhealth.host.Privilege;
import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The few variables that a hook believes. The job's are the submitter's to set, so they are
 * checked.
 */
record HookEnvironment(Map<String, String> variables) {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,10}");
  private static final Pattern REQUEST = Pattern.compile("[0-9a-f]{1,32}");

  Occasion.Hook hook(String stage, Privilege privilege) throws IOException {
    return stage.equals("pre")
        ? new Occasion.JobStart(job(), caller(privilege), request())
        : new Occasion.JobEnd(job(), caller(privilege), request());
  }

  JobId job() throws IOException {
    long id = number("LSB_JOBID", "", 9_999_999_999L);
    if (id == 0) {
      throw new IOException("LSB_JOBID is 0, which is no job's id");
    }
    return new JobId(id, (int) number("LSB_JOBINDEX", "0", Integer.MAX_VALUE));
  }

  /** Only sudo can have set its variables: the hooks clear the environment before they get here. */
  Caller caller(Privilege privilege) throws IOException {
    String user = variables.getOrDefault("SUDO_USER", "");
    return user.isEmpty()
        ? new Caller(System.getProperty("user.name"), true)
        : new Caller(user, privilege.covers(number("SUDO_UID", "", 0xffff_ffffL)));
  }

  /** Names this run of the hook, which the agent or another hook may have recorded already. */
  @Nullable String request() {
    String request = variables.getOrDefault("BHEALTH_REQUEST", "");
    return REQUEST.matcher(request).matches() ? request : null;
  }

  private long number(String name, String ifUnset, long most) throws IOException {
    String given = variables.getOrDefault(name, "");
    String text = given.isEmpty() ? ifUnset : given;
    if (!NUMBER.matcher(text).matches() || Long.parseLong(text) > most) {
      throw new IOException(
          name + (text.isEmpty() ? " is not set" : " is not a number that it can be"));
    }
    return Long.parseLong(text);
  }
}
