package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.model.Words;
import io.bhealth.spool.SiteKey;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "login-key",
    header = "Write the key with which login nodes let users ask about their jobs.",
    description = "It follows from the site key, and cannot sign a record.")
final class LoginKeyCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "A new file (default: delivery.login_key_file).")
  private @Nullable Path file;

  @Override
  public Integer call() throws ConfigException, IOException {
    Config config = invocation.config();
    Path target = Objects.requireNonNullElse(file, config.delivery().loginKeyFile());
    SiteKey key = SiteKey.read(config.keyFile()).forLoginNodes();
    try {
      key.write(target);
    } catch (FileAlreadyExistsException e) {
      throw new CommandFailure(target + " exists: move it away, or name another file", e);
    }
    invocation
        .out()
        .println(
            Words.printable(
                "Wrote "
                    + target
                    + ". Give it to each login node as "
                    + config.delivery().loginKeyFile()
                    + ", with mode 0600 and without the site key."));
    return 0;
  }
}
