package io.bhealth.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.exec.ProcessRunner;
import io.bhealth.ib.OpensmHelper;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Path;

/** The entry point of libexec/bhealth-opensm. It runs as root, so it reads no configuration. */
final class OpensmMain {
  private static final int OUTCOME_UNKNOWN = 3;

  private OpensmMain() {}

  public static void main(String[] arguments) {
    try {
      OpensmHelper.Answer answer =
          new OpensmHelper(Path.of(arguments[0]), new ProcessRunner()).answer(System.in);
      System.out.writeBytes(answer.text().getBytes(UTF_8));
      System.out.flush();
      System.exit(answer.status());
    } catch (IOException e) {
      System.err.println(FileProblems.describe(e));
      System.exit(OUTCOME_UNKNOWN);
    }
  }
}
