package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.model.Internal;
import io.bhealth.spool.SiteKey;
import java.io.IOException;

/** The key that vouches for users: a login node's own, or else what follows from the site key. */
@Internal
public final class LoginKey {
  private LoginKey() {}

  public static SiteKey of(Config config) throws IOException {
    return config.isLoginNode()
        ? SiteKey.read(config.delivery().loginKeyFile())
        : SiteKey.read(config.keyFile()).forLoginNodes();
  }
}
