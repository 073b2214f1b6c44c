package io.bhealth.ib;

import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Pcie;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kernel's ways of writing a port's attributes. Whatever does not parse is unknown. */
final class SysfsText {
  private static final Pattern STATE = Pattern.compile("([0-5]): [A-Z_]+");
  private static final Pattern RATE =
      Pattern.compile("(\\d{1,5}(?:\\.\\d+)?) Gb/sec(?: \\((\\d{1,2})X ?(\\w*).*)?");
  private static final Pattern PCIE_SPEED = Pattern.compile("(\\d{1,4}(?:\\.\\d+)?) GT/s.*");
  private static final Pattern PCI_ADDRESS =
      Pattern.compile("\\p{XDigit}{4,}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d");
  private static final Pattern GUID_AT_END = Pattern.compile("(?:[0-9a-f]{4}:){3}[0-9a-f]{4}$");

  private SysfsText() {}

  static Link link(String stateText, String rateText) {
    Matcher number = STATE.matcher(stateText);
    if (!number.matches()) {
      return Link.UNKNOWN;
    }
    LinkState state = LinkState.BY_NUMBER.get(Integer.parseInt(number.group(1)));
    Matcher rate = RATE.matcher(rateText);
    if (state == LinkState.NOP
        || state == LinkState.DOWN
        || !rate.matches()
        || Double.parseDouble(rate.group(1)) == 0) {
      return new Link(state, null, null);
    }
    double gbps = Double.parseDouble(rate.group(1));
    if (rate.group(2) == null) {
      return new Link(state, gbps, null).believable();
    }
    int lanes = Integer.parseInt(rate.group(2));
    Double most = LaneSpeeds.link(state, lanes, rate.group(3)).rateGbps();
    return most != null && gbps > most
        ? new Link(state, null, null)
        : new Link(state, gbps, lanes, rate.group(3).equals("FDR10")).believable();
  }

  /** Null for such as {@code N/A (no PMA)}. */
  static @Nullable Long counter(String text) {
    try {
      return Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** The last 64 bits of a GID, or a GUID as it is. Zero means that there is none. */
  static @Nullable String guid(String text) {
    Matcher guid = GUID_AT_END.matcher(text);
    return guid.find() && !guid.group().equals("0000:0000:0000:0000")
        ? "0x" + guid.group().replace(":", "")
        : null;
  }

  static @Nullable Integer lid(String text) {
    try {
      int lid = Integer.decode(text);
      return lid >= 1 && lid < DumpFts.UNICAST_LIDS ? lid : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  static @Nullable Pcie pcie(String widthText, String speedText) {
    Matcher speed = PCIE_SPEED.matcher(speedText);
    Long width = speed.matches() ? counter(widthText) : null;
    return width != null && width >= 1 && width <= 32
        ? Pcie.believable(new Pcie(width.intValue(), Double.parseDouble(speed.group(1))))
        : null;
  }

  static @Nullable String pciAddress(String directoryName) {
    return PCI_ADDRESS.matcher(directoryName).matches() ? directoryName : null;
  }

  /** A PCI address without its function. */
  static String slot(String pciAddress) {
    return pciAddress.substring(0, Math.max(0, pciAddress.lastIndexOf('.')));
  }
}
