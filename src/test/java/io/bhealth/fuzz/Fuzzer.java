package io.bhealth.fuzz;

import io.bhealth.agent.AgentFuzzing;
import io.bhealth.host.HostFuzzing;
import io.bhealth.ib.FabricFuzzing;
import io.bhealth.logs.LogFuzzing;
import io.bhealth.spool.SpoolFuzzing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Jazzer's way in, for {@code examples/fuzz}. An input's first byte picks the parser. As a program
 * it writes the seeds to one folder, and to another what {@link EdgeNumbers} finds. The property
 * {@code fuzz.only} is a regular expression for parsers' names.
 */
public final class Fuzzer {
  private static final Path SCRATCH = Path.of(System.getProperty("java.io.tmpdir"));
  private static final List<FuzzTarget> TARGETS = targets(SCRATCH);
  private static final Pattern ONLY = Pattern.compile(System.getProperty("fuzz.only", ""));

  private Fuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    int pick = input.length == 0 ? TARGETS.size() : Byte.toUnsignedInt(input[0]);
    if (pick < TARGETS.size() && ONLY.matcher(TARGETS.get(pick).name()).lookingAt()) {
      TARGETS.get(pick).parser().parse(Arrays.copyOfRange(input, 1, input.length));
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (int pick = 0; pick < TARGETS.size(); pick++) {
      FuzzTarget target = TARGETS.get(pick);
      if (ONLY.matcher(target.name()).lookingAt()) {
        write(Path.of(arguments[0]), pick, target.seeds().call());
        write(Path.of(arguments[1]), pick, EdgeNumbers.findings(target).values());
      }
    }
  }

  private static void write(Path folder, int pick, Collection<byte[]> inputs) throws IOException {
    int number = 0;
    for (byte[] input : inputs) {
      Files.write(
          Files.createDirectories(folder).resolve(TARGETS.get(pick).name() + "-" + number++),
          ByteBuffer.allocate(input.length + 1).put((byte) pick).put(input).array());
    }
  }

  private static List<FuzzTarget> targets(Path scratch) {
    return Stream.of(
            LsfFuzzing.targets(scratch),
            FabricFuzzing.targets(scratch),
            HostFuzzing.targets(scratch),
            SpoolFuzzing.targets(scratch),
            AgentFuzzing.targets(),
            LogFuzzing.targets())
        .flatMap(List::stream)
        .toList();
  }
}
