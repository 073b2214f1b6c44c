package io.bhealth.store;

import io.bhealth.model.Count;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptCounter;
import io.bhealth.model.fabric.SweptPort;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Sweeps and forwarding tables as stored: a version byte, then Java's data format, deflated. A
 * large fabric has millions of counters, which as JSON would take seconds to read.
 */
final class SweepCodec {
  private static final int VERSION = 1;

  private interface Writer {
    void write(DataOutputStream out) throws IOException;
  }

  private interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  private SweepCodec() {}

  static byte[] write(Sweep sweep) {
    List<String> counters =
        sweep.ports().values().stream()
            .flatMap(port -> port.counters().keySet().stream())
            .distinct()
            .toList();
    return encode(
        out -> {
          out.writeLong(sweep.time().toEpochMilli());
          writeTexts(out, sweep.problems());
          writeTexts(out, sweep.restarted());
          writeTexts(out, counters);
          out.writeInt(sweep.ports().size());
          for (SweptPort port : sweep.ports().values()) {
            writePort(out, port, counters);
          }
        });
  }

  /** Routes need only the ports, so their counters may be left out. */
  static Sweep read(byte[] body, boolean withCounters) {
    return decode(
        body,
        in -> {
          Instant time = Instant.ofEpochMilli(in.readLong());
          List<String> problems = readTexts(in);
          Set<String> restarted = new TreeSet<>(readTexts(in));
          List<String> counters = readTexts(in);
          NavigableMap<FabricEnd, SweptPort> ports = new TreeMap<>();
          for (int left = in.readInt(); left > 0; left--) {
            SweptPort port = readPort(in, counters, withCounters);
            ports.put(port.end(), port);
          }
          return new Sweep(time, ports, problems, restarted);
        });
  }

  /** Reads no further than the header. */
  static List<String> readRestarted(byte[] body) {
    return decode(
        body,
        in -> {
          in.readLong();
          readTexts(in);
          return readTexts(in);
        });
  }

  static byte[] write(Forwarding forwarding) {
    return encode(
        out -> {
          out.writeInt(forwarding.tables().size());
          for (Map.Entry<String, byte[]> table : new TreeMap<>(forwarding.tables()).entrySet()) {
            out.writeUTF(table.getKey());
            out.writeInt(table.getValue().length);
            out.write(table.getValue());
          }
        });
  }

  static Forwarding readForwarding(byte[] body) {
    return decode(
        body,
        in -> {
          Map<String, byte[]> tables = new HashMap<>();
          for (int left = in.readInt(); left > 0; left--) {
            tables.put(in.readUTF(), in.readNBytes(in.readInt()));
          }
          return new Forwarding(tables);
        });
  }

  private static void writePort(DataOutputStream out, SweptPort swept, List<String> counters)
      throws IOException {
    FabricPort port = swept.port();
    writeEnd(out, port.end());
    out.writeUTF(port.subnet());
    out.writeBoolean(port.onSwitch());
    out.writeUTF(port.nodeName());
    out.writeUTF(Objects.requireNonNullElse(port.portGuid(), ""));
    out.writeInt(port.lid());
    writeLink(out, port.link());
    writeEnd(out, Objects.requireNonNullElse(port.peer(), new FabricEnd("", 0)));
    out.writeUTF(swept.clearing().name());
    writeLink(out, swept.lastKnown());
    out.writeLong(swept.linkSince().toEpochMilli());
    writeLink(out, Objects.requireNonNullElse(swept.best(), Link.UNKNOWN));
    out.writeLong(swept.lastUp() == null ? -1 : swept.lastUp().toEpochMilli());
    for (String name : counters) {
      SweptCounter counter = swept.counters().get(name);
      boolean still =
          counter == null
              || (counter.raw() == 0
                  && counter.count().total() == 0
                  && counter.count().doubts() == 0);
      // The status's initial, in lower case if three zeros would follow.
      char status = counter == null ? '-' : counter.count().status().name().charAt(0);
      out.writeByte(still ? Character.toLowerCase(status) : status);
      if (counter != null && !still) {
        out.writeLong(counter.raw());
        out.writeLong(counter.count().total());
        out.writeLong(counter.count().doubts());
      }
    }
  }

  private static SweptPort readPort(DataInputStream in, List<String> names, boolean withCounters)
      throws IOException {
    FabricEnd end = readEnd(in);
    String subnet = in.readUTF().intern();
    boolean onSwitch = in.readBoolean();
    String nodeName = in.readUTF().intern();
    String portGuid = in.readUTF();
    int lid = in.readInt();
    Link link = readLink(in);
    FabricEnd peer = readEnd(in);
    SweptPort.Clearing clearing = SweptPort.Clearing.valueOf(in.readUTF());
    Link lastKnown = readLink(in);
    Instant linkSince = Instant.ofEpochMilli(in.readLong());
    Link best = readLink(in);
    long lastUp = in.readLong();
    Map<String, SweptCounter> counters = new TreeMap<>();
    for (String name : names) {
      char mark = (char) in.readByte();
      boolean moved = Character.isUpperCase(mark);
      long raw = moved ? in.readLong() : 0;
      long total = moved ? in.readLong() : 0;
      long doubts = moved ? in.readLong() : 0;
      if (mark != '-' && withCounters) {
        counters.put(name, SweptCounter.of(raw, new Count(total, doubts, status(mark))));
      }
    }
    FabricPort port =
        new FabricPort(
            end,
            subnet,
            onSwitch,
            nodeName,
            portGuid.isEmpty() ? null : portGuid,
            lid,
            link,
            peer.node().isEmpty() ? null : peer);
    return new SweptPort(
        port,
        counters,
        clearing,
        lastKnown,
        linkSince,
        best.state().isUp() ? best : null,
        lastUp < 0 ? null : Instant.ofEpochMilli(lastUp));
  }

  private static Count.Status status(char mark) {
    return switch (Character.toUpperCase(mark)) {
      case 'L' -> Count.Status.LIVE;
      case 'P' -> Count.Status.PINNED;
      default -> Count.Status.UNREADABLE;
    };
  }

  private static void writeEnd(DataOutputStream out, FabricEnd end) throws IOException {
    out.writeUTF(end.node());
    out.writeShort(end.port());
  }

  private static FabricEnd readEnd(DataInputStream in) throws IOException {
    return new FabricEnd(in.readUTF().intern(), in.readShort());
  }

  private static void writeLink(DataOutputStream out, Link link) throws IOException {
    out.writeUTF(link.state().name());
    out.writeDouble(Objects.requireNonNullElse(link.rateGbps(), 0.0));
    out.writeByte(Objects.requireNonNullElse(link.width(), 0));
  }

  private static Link readLink(DataInputStream in) throws IOException {
    LinkState state = LinkState.valueOf(in.readUTF());
    double rate = in.readDouble();
    int width = in.readByte();
    return new Link(state, rate == 0 ? null : rate, width == 0 ? null : width);
  }

  private static void writeTexts(DataOutputStream out, Collection<String> texts)
      throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      out.writeUTF(text.substring(0, Math.min(text.length(), 2_000)));
    }
  }

  private static List<String> readTexts(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(in.readUTF());
    }
    return texts;
  }

  private static byte[] encode(Writer writer) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(VERSION);
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
      writer.write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static <T> T decode(byte[] body, Reader<T> reader) {
    if (body[0] != VERSION) {
      throw new StoreException(
          "a sweep has format " + body[0] + ": a newer bhealth wrote it", null);
    }
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(
                new InflaterInputStream(new ByteArrayInputStream(body, 1, body.length - 1))))) {
      return reader.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
