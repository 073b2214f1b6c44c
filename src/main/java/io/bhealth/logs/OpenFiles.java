package io.bhealth.logs;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps the files last read open, so that one which is deleted or moved away can be finished. */
final class OpenFiles implements Closeable {
  private static final int MOST = 256;

  private record Key(Path family, long inode) {}

  private final Map<Key, Content> open = new LinkedHashMap<>(16, 0.75f, true);

  Content of(Path family, LogFile file) throws IOException {
    Key key = new Key(family, file.inode());
    Content content = open.get(key);
    if (content == null) {
      content = Content.open(file);
      open.put(key, content);
      if (open.size() > MOST) {
        Key eldest = open.keySet().iterator().next();
        release(eldest.family(), eldest.inode());
      }
    }
    return content;
  }

  Optional<Content> held(Path family, long inode) {
    return Optional.ofNullable(open.get(new Key(family, inode)));
  }

  void release(Path family, long inode) throws IOException {
    Content content = open.remove(new Key(family, inode));
    if (content != null) {
      content.close();
    }
  }

  /** Closes the family's other files. */
  void keepOnly(Path family, Set<Long> inodes) throws IOException {
    for (Key key : List.copyOf(open.keySet())) {
      if (!inodes.contains(key.inode()) && key.family().equals(family)) {
        release(family, key.inode());
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Content content : open.values()) {
      content.close();
    }
    open.clear();
  }
}
