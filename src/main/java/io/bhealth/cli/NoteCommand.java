package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.HostNote;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.report.HostRanges;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.json.HostJson;
import io.bhealth.report.text.ListText;
import io.bhealth.store.HostNotes;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "note",
    description = "Leave a note that shows wherever the hosts do.",
    customSynopsis = {
      "bhealth note HOSTS TEXT [--json]",
      "       bhealth note HOSTS --clear",
      "       bhealth note HOSTS [--json]"
    })
final class NoteCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "HOSTS",
      description = "Names, 'gpu[001-016]' or LSF's host groups.")
  String pattern = "";

  @Parameters(
      index = "1..*",
      paramLabel = "TEXT",
      description = "The note. With none, the hosts' notes are listed.")
  List<String> words = List.of();

  @Option(names = "--clear", description = "Stop showing these hosts' notes. They stay on record.")
  boolean clear;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    if (clear && !words.isEmpty()) {
      throw CommandFailure.usage("give a note or --clear, not both");
    }
    Signed signed = words.isEmpty() ? null : Signed.of("a note", String.join(" ", words));
    Instant now = invocation.clock().instant();
    try (Store store = Store.open(invocation.config().store())) {
      List<String> hosts = store.read(this::chosen);
      String said = null;
      if (signed != null) {
        store.update(
            tables ->
                hosts.forEach(
                    host ->
                        new HostNotes(tables)
                            .add(new HostNote(host, now, signed.author(), signed.text(), null))));
        said = "Noted on " + HostRanges.of(hosts) + ".";
      } else if (clear) {
        int cleared = store.write(tables -> new HostNotes(tables).clear(hosts, now));
        said = "Cleared " + Words.count(cleared, "note") + ".";
      }
      print(said, store.read(tables -> new HostNotes(tables).of(hosts)));
    }
    return 0;
  }

  private List<String> chosen(Tables tables) {
    if (!words.isEmpty() && KnownHosts.find(tables, words.get(0)).isPresent()) {
      throw CommandFailure.usage(
          "'" + words.get(0) + "' is a host: part hosts with commas, and put the note in quotes");
    }
    return HostChoice.each(invocation, tables, List.of(pattern));
  }

  private void print(@Nullable String said, List<HostNote> notes) {
    if (json) {
      invocation.printJson(Json.list(notes, HostJson::write));
    } else if (said != null) {
      invocation.out().println(Words.printable(said));
    } else if (notes.isEmpty()) {
      invocation.message("no note is on record for " + pattern);
    } else {
      invocation.out().print(ListText.notes(notes, invocation.style()));
    }
  }
}
