package io.bhealth.campaign;

/** What healthy hosts go through. Each comes in a cell's first spell, and at its rate in all. */
enum LookAlike {
  OLD_TOTALS(0),
  ALIAS(0),
  REBOOT(4),
  RENAME(1),
  SWAP(0.5),
  RENAME_WITH_LOST_STATE(0.5),
  SWAP_WITH_LOST_STATE(0.3),
  LOST_STATE(0.3),
  RESTORED_STATE(0.7),
  NEW_ADAPTER(0.3),
  MOVED_CABLE(0.3),
  RESPELLED_HOST(0.3),
  HOST_LEAVES(0.2),
  NAMESAKE(0.3),
  MAINTENANCE(0.5),
  SPARE_PORT_FAILS(0.3),
  VIRTUAL_FUNCTION(1),
  ETHERNET_UNLOADED(1),
  ETHERNET_RELABELLED(0.5),
  WILD_RATE(1),
  LEAF_RESTART(0.4),
  LEAF_RESTARTS_TWICE(0.4),
  MANAGER_OUTAGE(0.2),
  MANAGER_FAILOVER(0),
  FOREIGN_RESET(2),
  CONGESTION(2),
  UPSTREAM_ERRORS(0.3),
  FLAPPING_UPLINK(0.5),
  DYING_PEER(2),
  STRAY_ERRORS(4),
  WORN_CABLE(1);

  final double perSpell;

  LookAlike(double perSpell) {
    this.perSpell = perSpell;
  }
}
