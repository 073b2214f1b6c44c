package io.bhealth.logs;

import io.bhealth.exec.LsfConf;
import io.bhealth.model.LsfConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Finds {@code LSF_LOGDIR} in {@code lsf.conf}. */
public final class LogDirectory {
  private LogDirectory() {}

  public static Path find(LsfConfig lsf, Map<String, String> environment) throws IOException {
    LsfConf conf =
        LsfConf.read(
            LsfConf.places(lsf.profile(), lsf.binDir(), environment),
            "set lsf.profile, or name the log directory");
    return conf.directory("LSF_LOGDIR")
        .orElseThrow(
            () ->
                new IOException(
                    conf.file()
                        + " sets no LSF_LOGDIR, so the daemons may log to syslog; name the files to read"));
  }
}
