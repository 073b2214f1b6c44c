package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.config.ConfigException;
import io.bhealth.report.JobAnswer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** One seed's cluster, with bhealth on it. */
final class Site implements AutoCloseable {
  /** bhealth has been installed for so long before the first job. */
  static final int SETTLING = 15 * Agenda.MINUTE;

  final Plan plan;
  final Agenda agenda = new Agenda();
  final List<Host> hosts = new ArrayList<>();
  final Batch batch;
  final Users users;
  final Management management;

  Site(Plan plan, Path directory, BiConsumer<Question, JobAnswer> listener)
      throws IOException, ConfigException {
    this.plan = plan;
    for (Host.Kind kind : Host.Kind.values()) {
      for (int i = 1; i <= kind.count; i++) {
        String name = kind.names.formatted(i);
        hosts.add(new Host(this, kind, name, hosts.size(), directory.resolve(name)));
      }
    }
    Dice dice = new Dice(plan.seed());
    this.batch = new Batch(this, dice.fork());
    this.users = new Users(this, listener);
    this.management = new Management(this, directory);
    new Troubles(this).schedule(dice);
  }

  List<Link> links() {
    return hosts.stream().flatMap(host -> host.links.stream()).toList();
  }

  /** Until every job has been asked about, or the caller has heard enough. */
  void play(BooleanSupplier enough) {
    while (!users.areSatisfied() && !enough.getAsBoolean()) {
      agenda.playNextSecond();
    }
  }

  @Override
  public void close() {
    management.close();
  }
}
