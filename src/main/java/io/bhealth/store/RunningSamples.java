package io.bhealth.store;

import io.bhealth.model.Sample;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The samples of the running job that was read last. Whoever watches a wide one asks for it again,
 * and few of its thousands have changed. They go by their bytes, so none can be out of date.
 */
final class RunningSamples {
  private Map<ByteBuffer, Sample> last = Map.of();

  /** Starts on a reading, and gives its decoder, which any thread may call. */
  Function<byte[], Sample> nextReading() {
    Map<ByteBuffer, Sample> earlier = last;
    Map<ByteBuffer, Sample> read = new ConcurrentHashMap<>();
    last = read;
    return body ->
        read.computeIfAbsent(
            ByteBuffer.wrap(body),
            bytes -> {
              Sample known = earlier.get(bytes);
              return known != null ? known : Samples.decode(body);
            });
  }
}
