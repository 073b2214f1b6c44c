package io.bhealth.evaluator;

import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.store.DamagedException;
import io.bhealth.store.StoreException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a failure to the host or job that it is about. A store that fails is nobody's fault. */
@Internal
public final class Contained {
  /** What went wrong, and whose row it was if that is known. */
  public record Problem(@Nullable String host, String message) {}

  private Contained() {}

  public static <T> T attempt(Supplier<T> work, Function<Problem, T> otherwise) {
    try {
      return work.get();
    } catch (StoreException e) {
      throw e;
    } catch (DamagedException e) {
      return otherwise.apply(
          new Problem(e.host(), Words.printable(String.valueOf(e.getMessage()))));
    } catch (RuntimeException e) {
      return otherwise.apply(
          new Problem(null, Words.printable("its evidence cannot be used: " + e)));
    }
  }
}
