package io.bhealth.report.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;

/** Writes indented JSON in printable ASCII alone, so that no terminal obeys any of it. */
public final class JsonOutput {
  private JsonOutput() {}

  /** Ends with a newline, and leaves the writer open. */
  public static void write(Object json, Writer out) {
    try (JsonGenerator generator = new JsonFactory().createGenerator(out)) {
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).setHighestNonEscapedChar('~');
      // The pretty printer would write "[ ]", and scripts compare an empty list with "[]".
      if (!List.of().equals(json)) {
        generator.useDefaultPrettyPrinter();
      }
      JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).write(json, generator);
      generator.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
