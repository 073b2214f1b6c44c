package io.bhealth.ib;

import io.bhealth.model.Counter;
import java.util.Map;

/** The sysfs name of each port counter, by the name that the fabric's tools print. */
public final class CounterNames {
  public static final Map<String, String> ERRORS =
      Map.ofEntries(
          Map.entry("SymbolErrorCounter", "symbol_error"),
          Map.entry("LinkErrorRecoveryCounter", "link_error_recovery"),
          Map.entry("LinkDownedCounter", Counter.LINK_DOWNED),
          Map.entry("PortRcvErrors", "port_rcv_errors"),
          Map.entry("PortRcvRemotePhysicalErrors", "port_rcv_remote_physical_errors"),
          Map.entry("PortRcvSwitchRelayErrors", "port_rcv_switch_relay_errors"),
          Map.entry("PortXmitDiscards", "port_xmit_discards"),
          Map.entry("PortXmitConstraintErrors", "port_xmit_constraint_errors"),
          Map.entry("PortRcvConstraintErrors", "port_rcv_constraint_errors"),
          Map.entry("LocalLinkIntegrityErrors", "local_link_integrity_errors"),
          Map.entry("ExcessiveBufferOverrunErrors", "excessive_buffer_overrun_errors"),
          Map.entry("VL15Dropped", "VL15_dropped"),
          Map.entry("PortXmitWait", Counter.XMIT_WAIT));
  public static final Map<String, String> TRAFFIC =
      Map.of(
          "PortXmitData", Counter.XMIT_DATA,
          "PortRcvData", Counter.RCV_DATA,
          "PortXmitPkts", Counter.XMIT_PACKETS,
          "PortRcvPkts", Counter.RCV_PACKETS);

  private CounterNames() {}
}
