package io.bhealth.spool;

import io.bhealth.model.Sample;
import java.nio.file.Path;

/** A genuine record. Its file stays in the spool until {@link Spool#remove} is called. */
public record Delivery(Path file, Sample sample) {}
