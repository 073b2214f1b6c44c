package io.bhealth.ib;

import io.bhealth.model.Catalogue;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The totals of an adapter's PCIe errors, as the kernel's Advanced Error Reporting counts them. */
final class PcieErrors implements Source {
  private static final Pattern TOTAL =
      Pattern.compile("^TOTAL_ERR_[A-Z]+ (\\d{1,18})$", Pattern.MULTILINE);
  private static final Map<String, String> FILES =
      Map.of(
          Catalogue.PCIE_CORRECTABLE,
          "aer_dev_correctable",
          Catalogue.PCIE_NONFATAL,
          "aer_dev_nonfatal",
          Catalogue.PCIE_FATAL,
          "aer_dev_fatal");

  @Override
  public void read(Probe probe) {
    for (Probe.Adapter adapter : probe.adapters()) {
      FILES.forEach(
          (counter, file) ->
              probe.read(
                  adapter,
                  firstFunction(adapter) + "/" + file,
                  text -> {
                    Matcher total = TOTAL.matcher(text);
                    if (total.find()) {
                      probe.count(adapter.port().name(), counter, Long.parseLong(total.group(1)));
                    }
                  }));
    }
  }

  /**
   * An adapter's functions share one link, and each may count its errors. Function 0 is always
   * there, whichever port is cabled.
   */
  private static String firstFunction(Probe.Adapter adapter) {
    String address = adapter.port().pciAddress();
    return address == null
        ? adapter.device()
        : adapter.device() + "/../" + SysfsText.slot(address) + ".0";
  }
}
