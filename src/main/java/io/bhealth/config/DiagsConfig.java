package io.bhealth.config;

import java.nio.file.Path;

/** The keys under {@code infiniband_diags}. */
public record DiagsConfig(Path binDir, boolean sudo) {}
