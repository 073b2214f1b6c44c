package io.bhealth.ib;

import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One look at a host's adapters.
 *
 * @param unread the devices that are there, but did not list their ports
 * @param lids the local identifier of each port that has a valid one
 * @param switchManagement for each device that could be told, whether it manages an NVSwitch
 * @param hung the files that did not answer in time
 * @param excluded the ports that were left unread
 * @param addresses the PCI address of each device that has one
 */
public record Survey(
    List<Reading> ports,
    Set<String> unread,
    Map<PortName, Integer> lids,
    Map<String, Boolean> switchManagement,
    List<String> hung,
    List<PortStatus> excluded,
    Map<String, String> addresses) {
  public Survey(
      List<Reading> ports,
      Set<String> unread,
      Map<PortName, Integer> lids,
      Map<String, Boolean> switchManagement,
      List<String> hung) {
    this(ports, unread, lids, switchManagement, hung, List.of(), Map.of());
  }
}
