package io.bhealth.report.ticket;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns of an inventory that a ticket shows. Any other is left out: a ticket leaves the site,
 * and such sheets often hold passwords.
 */
enum InventoryColumn {
  NAME(
      "hostname host hostorswitch hostswitch hostorswitchname nodename node devicename servername name device server fqdn switchname switch guid"),
  RACK("rack rackname rackid racknumber rackno cabinet cab"),
  POSITION("position pos rackposition uposition upos rackunit rackunits racku ru u unit elevation"),
  SITE("site datacenter datacentre dc"),
  ROOM("room hall location"),
  ROW("row aisle"),
  CHASSIS("chassis enclosure"),
  SLOT("slot pcislot pcieslot bay"),
  MODEL("model type devicetype"),
  SERIAL("serial serialnumber serialno sn servicetag"),
  ASSET_TAG("assettag asset assetnumber assetno");

  /** Parted by spaces. */
  private final String headings;

  InventoryColumn(String headings) {
    this.headings = headings;
  }

  /** The places in a header that hold this column, under its likeliest heading first. */
  List<Integer> placesIn(List<String> header) {
    List<String> plain = header.stream().map(InventoryColumn::plain).toList();
    return Stream.of(headings.split(" "))
        .flatMap(
            heading ->
                IntStream.range(0, plain.size()).filter(i -> plain.get(i).equals(heading)).boxed())
        .toList();
  }

  /** {@code Position (U)} is {@code position}. */
  static String plain(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("\\([^()]*\\)|[^a-z0-9]", "");
  }
}
