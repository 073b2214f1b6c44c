package io.bhealth.report.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;

/** Writes indented JSON in printable ASCII alone, so that no terminal obeys any of it. */
public final class JsonOutput {
  private static final JsonFactory FACTORY = new JsonFactory();
  private static final JSON CODEC =
      JSON.std
          .with(JSON.Feature.WRITE_NULL_PROPERTIES)
          .without(JSON.Feature.FLUSH_AFTER_WRITE_VALUE);

  private JsonOutput() {}

  /** On one line, and without flushing. */
  public static void writeLine(Object json, Writer out) {
    write(json, () -> FACTORY.createGenerator(out), false);
  }

  /** The same as bytes, which spares a wide job's megabytes two copies. */
  public static void writeLine(Object json, OutputStream out) {
    write(json, () -> FACTORY.createGenerator(out), false);
  }

  /** Ends with a newline, and leaves the writer open. */
  public static void write(Object json, Writer out) {
    // The pretty printer would write "[ ]", and scripts compare an empty list with "[]".
    write(json, () -> FACTORY.createGenerator(out), !List.of().equals(json));
  }

  private interface Target {
    JsonGenerator open() throws IOException;
  }

  private static void write(Object json, Target target, boolean indent) {
    try (JsonGenerator generator = target.open()) {
      generator.configure(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM, indent);
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).setHighestNonEscapedChar('~');
      if (indent) {
        generator.useDefaultPrettyPrinter();
      }
      CODEC.write(json, generator);
      generator.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
