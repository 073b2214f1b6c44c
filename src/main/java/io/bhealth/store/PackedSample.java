package io.bhealth.store;

import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.model.json.RunWindowJson;
import io.bhealth.model.json.SampleJson;
import org.jspecify.annotations.Nullable;

/** A sample with its stored form. Packing is slow and needs no store, so any thread can do it. */
public final class PackedSample {
  private final Sample sample;
  private final Sample stored;
  private final byte[] body;
  private final byte @Nullable [] window;

  public PackedSample(Sample sample) {
    this.sample = sample;
    // An end's window is the bulk of its record, and lies with the run.
    RunEvent event = sample.event();
    if (event instanceof RunEvent.Ended end && end.window() != null) {
      this.window = Columns.deflated(RunWindowJson.writeBriefly(end.window()));
      event = new RunEvent.Ended(end.run(), null);
    } else {
      this.window = null;
    }
    this.stored = sample.withEvent(event).with(null);
    this.body = Columns.deflated(SampleJson.writeBriefly(stored));
  }

  public Sample sample() {
    return sample;
  }

  /** Packs again only if the sample differs. */
  public PackedSample revised(Sample revision) {
    return revision.equals(sample) ? this : new PackedSample(revision);
  }

  /** The sample as the store gives it back. */
  Sample stored() {
    return stored;
  }

  byte[] body() {
    return body;
  }

  byte @Nullable [] window() {
    return window;
  }
}
