package io.bhealth.faults;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * For {@code examples/fault-campaign}: {@code kills|http FOLDER KILLS SEED}, or, in a mount
 * namespace of its own, {@code outages FOLDER [OUTAGE...]}.
 */
public final class FaultCampaign {
  private FaultCampaign() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    List<String> rest = List.of(arguments).subList(2, arguments.length);
    List<String> all = Stream.concat(Outages.QUICK.stream(), Outages.SLOW.stream()).toList();
    if (arguments[0].equals("http")) {
      end(new HttpKills(folder, Long.parseLong(rest.get(1))).run(Integer.parseInt(rest.get(0))));
    }
    Score score =
        arguments[0].equals("kills")
            ? new Kills(folder, Long.parseLong(rest.get(1)))
                .run(
                    Integer.parseInt(rest.get(0)), soFar -> System.err.println("so far:\n" + soFar))
            : new Outages(folder, rest.isEmpty() ? all : rest).run();
    end(score);
  }

  private static void end(Score score) {
    System.out.println(score);
    System.exit(score.broken().isEmpty() ? 0 : 1);
  }
}
