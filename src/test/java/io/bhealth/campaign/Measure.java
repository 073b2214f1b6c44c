package io.bhealth.campaign;

/** What is counted, in the order in which it is printed. */
enum Measure {
  HOST_DAYS("host-days"),
  LOOK_ALIKES("look-alikes"),
  LEFT_CLOSED("healthy hosts left closed"),
  SOUND_MINUTES_CLOSED("minutes closed, healthy and with working links"),
  SOUND_CLOSED("closures of healthy hosts with working links"),
  DOWN_CLOSED("closures of healthy hosts with a link down"),
  UNDONE("people's closures undone"),
  FAULTS("faults"),
  VISIBLE("visible faults"),
  CLOSED("visible faults closed"),
  MISSED("visible faults missed"),
  REOPENED_BROKEN("hosts reopened while still broken"),
  JOBS("jobs started"),
  JOBS_ON_BAD("jobs started on a bad host"),
  JOBS_ON_DOWN("jobs started on a healthy host with a link down"),
  REFUSED_BY_SOUND("jobs refused by a sound host"),
  REFUSED_BY_OTHER("jobs refused by any other host"),
  RISES_BLAMED("rises called one job's alone"),
  WRONGLY_BLAMED("rises wrongly blamed"),
  WORK("work done");

  final String words;

  Measure(String words) {
    this.words = words;
  }
}
