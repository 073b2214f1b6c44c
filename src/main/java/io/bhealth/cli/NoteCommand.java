package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.model.HostNote;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.HostRanges;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.NamedPort;
import io.bhealth.report.NotFoundException;
import io.bhealth.report.SwitchName;
import io.bhealth.report.json.HostJson;
import io.bhealth.report.json.NoteJson;
import io.bhealth.report.text.ListText;
import io.bhealth.store.HostNotes;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "note",
    description = "Leave a note on hosts, or on a link between switches.",
    customSynopsis = {
      "bhealth note HOSTS TEXT [--json]",
      "       bhealth note SWITCH/PORT TEXT [--json]",
      "       bhealth note HOSTS --clear",
      "       bhealth note HOSTS [--json]"
    })
final class NoteCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "HOSTS",
      description =
          "Names, 'gpu[001-016]' or LSF's host groups. For a link, either end, such as leaf01/33.")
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

  /** The keys that the notes are stored under, which for a link is not its name. */
  private record Chosen(List<String> keys, @Nullable String link) {}

  @Override
  public Integer call() throws ConfigException {
    if (clear && !words.isEmpty()) {
      throw CommandFailure.usage("give a note or --clear, not both");
    }
    Signed signed = words.isEmpty() ? null : Signed.of("a note", String.join(" ", words));
    Instant now = invocation.clock().instant();
    Config config = invocation.config();
    try (Store store = Store.open(config.store())) {
      Chosen chosen = store.read(tables -> chosen(tables, config));
      List<String> hosts = chosen.keys();
      String said = null;
      if (signed != null) {
        store.update(
            tables ->
                hosts.forEach(
                    host ->
                        new HostNotes(tables)
                            .add(new HostNote(host, now, signed.author(), signed.text(), null))));
        said = "Noted on " + (chosen.link() == null ? HostRanges.of(hosts) : chosen.link()) + ".";
      } else if (clear) {
        int cleared = store.write(tables -> new HostNotes(tables).clear(hosts, now));
        said = "Cleared " + Words.count(cleared, "note") + ".";
      }
      print(said, chosen.link(), store.read(tables -> new HostNotes(tables).of(hosts)));
    }
    return 0;
  }

  private Chosen chosen(Tables tables, Config config) {
    if (!words.isEmpty() && KnownHosts.find(tables, words.get(0)).isPresent()) {
      throw CommandFailure.usage(
          "'" + words.get(0) + "' is a host: part hosts with commas, and put the note in quotes");
    }
    if (SwitchName.WithPort.parse(pattern.strip()).isPresent()) {
      return link(tables, config).orElseThrow();
    }
    try {
      return new Chosen(HostChoice.each(invocation, tables, List.of(pattern)), null);
    } catch (CommandFailure noHost) {
      return link(tables, config).orElseThrow(() -> noHost);
    }
  }

  /** A port that leads to a host stands for that host. */
  private Optional<Chosen> link(Tables tables, Config config) {
    try {
      return NamedPort.find(tables, new FabricQuery(config.limits()).state(tables), pattern)
          .map(
              named -> {
                String host = named.port().host();
                return host != null
                    ? new Chosen(List.of(host), null)
                    : new Chosen(List.of(HostNotes.keyOf(named.cable())), named.cable().toString());
              });
    } catch (NotFoundException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()), e);
    }
  }

  private void print(@Nullable String said, @Nullable String link, List<HostNote> notes) {
    if (json) {
      invocation.printJson(
          link == null ? Json.list(notes, HostJson::write) : NoteJson.write(notes));
    } else if (said != null) {
      invocation.out().println(Words.printable(said));
    } else if (notes.isEmpty()) {
      invocation.message("no note is on record for " + pattern);
    } else {
      List<HostNote> named =
          notes.stream()
              .map(
                  note ->
                      new HostNote(
                          Objects.toString(link, note.host()),
                          note.time(),
                          note.author(),
                          note.text(),
                          note.cleared()))
              .toList();
      invocation.out().print(ListText.notes(named, invocation.style()));
    }
  }
}
