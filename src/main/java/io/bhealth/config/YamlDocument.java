package io.bhealth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** A file as YAML nodes, which keep their lines and their text: "no" stays "no", and 010 ten. */
final class YamlDocument {
  static final int MAX_BYTES = 1 << 20;
  static final char NO_BREAK_SPACE = '\u00a0';

  private YamlDocument() {}

  /** Null if the file holds nothing but comments. */
  static @Nullable Node read(Path file) throws ConfigException {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    byte[] bytes = bytes(file);
    StreamReader text = new StreamReader(new UnicodeReader(new ByteArrayInputStream(bytes)));
    try {
      return new Composer(new AliasGuard(new ParserImpl(text, options)), new Resolver(), options)
          .getSingleNode();
    } catch (AliasGuard.Endless e) {
      throw refusal(file + ":" + e.line, String.valueOf(e.getMessage()));
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      throw refusal(
          file + (mark == null ? "" : ":" + (mark.getLine() + 1)),
          explain(e) + noBreakSpaceHint(bytes));
    } catch (YAMLException e) {
      boolean notText =
          e instanceof ReaderException || e.getCause() instanceof CharacterCodingException;
      throw refusal(
          file.toString(),
          notText ? "is not plain UTF-8 text; save it as UTF-8" : "bad YAML: " + e.getMessage());
    }
  }

  private static byte[] bytes(Path file) throws ConfigException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw refusal(file.toString(), "is over the limit of 1 MiB for a configuration");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw refusal(
          file.toString(),
          "no such file; name the configuration with --config, or make one with bhealth init");
    } catch (AccessDeniedException e) {
      throw refusal(file.toString(), "cannot be read: permission denied");
    } catch (IOException e) {
      throw refusal(file.toString(), "cannot be read: " + e.getMessage());
    }
  }

  private static String explain(MarkedYAMLException e) {
    String problem = String.valueOf(e.getProblem());
    if (problem.contains("(TAB)")) {
      return "YAML does not allow a tab here; use spaces";
    }
    Mark start = e.getContextMark();
    String said =
        e.getContext() == null || start == null
            ? problem
            : problem + " (" + e.getContext() + " from line " + (start.getLine() + 1) + ")";
    return "bad YAML: "
        + said
        + (said.contains("alias")
            ? "; put a pattern that starts with * in quotes"
            : "; check the indentation, quotes and brackets");
  }

  /** Text pasted from a web page has them, and they look like blanks. */
  private static String noBreakSpaceHint(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    int at = text.indexOf(NO_BREAK_SPACE);
    return at < 0
        ? ""
        : "; line "
            + text.substring(0, at + 1).lines().count()
            + " has a no-break space, which YAML does not take for a blank";
  }

  private static ConfigException refusal(String where, String what) {
    return new ConfigException(List.of(Words.printable(where + ": " + what)));
  }
}
