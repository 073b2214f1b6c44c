package io.bhealth.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the ports of two looks at one host. A port is known by its PCI address and number, and by
 * its GUID, which decides where the two disagree: buses are renumbered, and cards are moved. The
 * name counts last, for a port that shows neither, or a card that has taken a like one's place.
 */
@Internal
public final class SamePorts {
  private enum Likeness {
    EVERYTHING,
    ADDRESS_AND_GUID,
    GUID,
    ADDRESS,
    NAME
  }

  private final Map<PortName, PortStatus> earlierByName = new HashMap<>();
  private final Map<PortName, PortStatus> laterByName = new HashMap<>();
  private final List<PortStatus> gone;
  private final List<PortStatus> added;
  private boolean renamed;

  public SamePorts(List<PortStatus> earlier, List<PortStatus> later) {
    gone = new ArrayList<>(earlier);
    added = new ArrayList<>(later);
    pair(Likeness.EVERYTHING);
    pair(Likeness.ADDRESS_AND_GUID);
    pair(Likeness.GUID);
    // Once addresses have shifted, one of them alone says less than a name.
    boolean shifted = hasOwnAddress(gone, later) && hasOwnAddress(added, earlier);
    pair(shifted ? Likeness.NAME : Likeness.ADDRESS);
    pair(shifted ? Likeness.ADDRESS : Likeness.NAME);
    for (PortStatus port : gone) {
      renamed |= isTaken(port.name());
    }
  }

  /** The earlier sighting of the port that has this name now. */
  public @Nullable PortStatus earlier(PortName name) {
    return earlierByName.get(name);
  }

  /** The later sighting of the port that had this name. */
  public @Nullable PortStatus later(PortName name) {
    return laterByName.get(name);
  }

  /** The earlier ports that have no later sighting. */
  public List<PortStatus> gone() {
    return gone;
  }

  /** Whether any name has changed, or passed to another port. */
  public boolean anyRenamed() {
    return renamed;
  }

  /** Today's name for an earlier one. Null if its port is gone, and another has the name. */
  public @Nullable PortName nameNow(PortName name) {
    PortStatus port = laterByName.get(name);
    if (port != null) {
      return port.name();
    }
    return isTaken(name) ? null : name;
  }

  /** What was kept by the earlier names, by today's. */
  public <V> Map<PortName, V> rekeyed(Map<PortName, V> values) {
    Map<PortName, V> rekeyed = new TreeMap<>();
    for (Map.Entry<PortName, V> entry : values.entrySet()) {
      PortName name = nameNow(entry.getKey());
      if (name != null) {
        rekeyed.put(name, entry.getValue());
      }
    }
    return rekeyed;
  }

  /** Earlier sightings with their links as they were, and today's identities. */
  public List<PortStatus> statuses(List<PortStatus> earlier) {
    List<PortStatus> ports = new ArrayList<>();
    for (PortStatus port : earlier) {
      PortStatus now = laterByName.get(port.name());
      if (now != null) {
        ports.add(port.identifiedAs(now.name(), now.guid(), now.pciAddress()).with(now.traits()));
      } else if (!isTaken(port.name())) {
        ports.add(port);
      }
    }
    return ports;
  }

  public List<PortSample> samples(List<PortSample> earlier) {
    List<PortSample> ports = new ArrayList<>();
    for (PortSample port : earlier) {
      for (PortStatus status : statuses(List.of(port.status()))) {
        ports.add(new PortSample(status, port.odometer()));
      }
    }
    return ports;
  }

  public List<Rise> rises(List<Rise> earlier) {
    List<Rise> rises = new ArrayList<>();
    for (Rise rise : earlier) {
      PortName name = nameNow(rise.port());
      if (name != null) {
        rises.add(rise.on(name));
      }
    }
    return rises;
  }

  public List<Observation> observations(List<Observation> earlier) {
    List<Observation> seen = new ArrayList<>();
    for (Observation one : earlier) {
      PortName name = one.port() == null ? null : nameNow(one.port());
      if (name != null || one.port() == null) {
        seen.add(one.on(name));
      }
    }
    return seen;
  }

  private boolean isTaken(PortName name) {
    return earlierByName.containsKey(name)
        || added.stream().anyMatch(port -> port.name().equals(name));
  }

  /** A likeness that several ports share, as a bond's do its GUID, pairs none of them. */
  private void pair(Likeness likeness) {
    for (int i = added.size() - 1; i >= 0; i--) {
      PortStatus port = added.get(i);
      int match = onlyLike(gone, port, likeness);
      if (match >= 0 && onlyLike(added, gone.get(match), likeness) == i) {
        PortStatus before = gone.remove(match);
        added.remove(i);
        earlierByName.put(port.name(), before);
        laterByName.put(before.name(), port);
        renamed |= !before.name().equals(port.name());
      }
    }
  }

  private static int onlyLike(List<PortStatus> ports, PortStatus wanted, Likeness likeness) {
    int found = -1;
    for (int i = 0; i < ports.size(); i++) {
      if (areAlike(ports.get(i), wanted, likeness)) {
        if (found >= 0) {
          return -1;
        }
        found = i;
      }
    }
    return found;
  }

  private static boolean areAlike(PortStatus one, PortStatus other, Likeness likeness) {
    if (one.name().number() != other.name().number()) {
      return false;
    }
    boolean address = Objects.equals(one.pciAddress(), other.pciAddress());
    boolean guid = Objects.equals(one.guid(), other.guid());
    return switch (likeness) {
      case EVERYTHING -> address && guid && one.name().equals(other.name());
      case ADDRESS_AND_GUID -> address && guid && one.pciAddress() != null && one.guid() != null;
      case GUID -> guid && one.guid() != null;
      case ADDRESS -> address && one.pciAddress() != null;
      case NAME ->
          one.name().equals(other.name()) && ((address && guid) || mayBeOfOneKind(one, other));
    };
  }

  private static boolean mayBeOfOneKind(PortStatus one, PortStatus other) {
    return one.traits().virtual() == other.traits().virtual()
        && (one.infiniband() == other.infiniband()
            || !one.showsLinkLayer()
            || !other.showsLinkLayer());
  }

  private static boolean hasOwnAddress(List<PortStatus> ports, List<PortStatus> others) {
    for (PortStatus port : ports) {
      String address = port.pciAddress();
      if (address != null
          && others.stream().noneMatch(other -> address.equals(other.pciAddress()))) {
        return true;
      }
    }
    return false;
  }
}
