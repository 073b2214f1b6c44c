package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * JSON in zlib's format, packed against a dictionary of what most records say, which halves them. A
 * body names its dictionary by checksum, or has none. Stored bodies need theirs, so a dictionary is
 * never changed: a better one is a second one.
 */
final class PackedJson {
  private static final byte[] DICTIONARY =
      """
      "type":"ended"}}{"start":{"boot_id":"","uptime_ms":,"time_ms":},"end":{"boot_id":"","upt\
      ime_ms":,"time_ms":},"ports":[{"port":"mlx5_0/1","guid":"0x","pci_address":"0000:10:00.0\
      ","infiniband":true,"link":{"rate_gbps":400.0,"lanes":4,"state":"active"},"pcie_lanes":1\
      6,"pcie_gts":32.0,"best":{"rate_gbps":400.0,"lanes":4,"pcie_lanes":16,"pcie_gts":32.0},"\
      expected":{"rate_gbps":400.0,"lanes":4,"source":"history"},"link_at_start":{"rate_gbps":\
      400.0,"lanes":4,"state":"active"},"zeros":"VL15_droppedsymbol_error","deltas":{"port_rcv\
      _data":,"port_rcv_packets":,"port_xmit_data":,"port_xmit_packets":,"port_xmit_wait":}},{\
      "port":"}}],"open_runs":[{"job_id":,"job_index":0,"caller":"","privileged":false,"sequen\
      ce":3}],"event":{"job_id":,"job_index":0,"caller":"","privileged":false,"sequence":3,"ty\
      pe":"started"}}{"host":"","epoch":{"state_id":"","number":1,"start":{"boot_id":"","uptim\
      e_ms":0,"time_ms":}},"sequence":3,"at":{"boot_id":"","uptime_ms":,"time_ms":},"ports":[{\
      "port":"mlx5_0/1","guid":"0x","pci_address":"0000:10:00.0","infiniband":true,"link":{"ra\
      te_gbps":400.0,"lanes":4,"state":"active"},"pcie_lanes":16,"pcie_gts":32.0,"best":{"rate\
      _gbps":400.0,"lanes":4,"pcie_lanes":16,"pcie_gts":32.0},"expected":{"rate_gbps":400.0,"l\
      anes":4,"source":"history"},"zeros":"VL15_dropped/duplicate_request/excessive_buffer_ove\
      rrun_errors/implied_nak_seq_err/link_downed/link_error_recovery/local_ack_timeout_err/lo\
      cal_link_integrity_errors/np_cnp_sent/np_ecn_marked_roce_packets/out_of_buffer/out_of_se\
      quence/packet_seq_err/port_rcv_constraint_errors/port_rcv_errors/port_rcv_remote_physica\
      l_errors/port_rcv_switch_relay_errors/port_xmit_constraint_errors/port_xmit_discards/req\
      _cqe_error/req_rnr_retries_exceeded/req_transport_retries_exceeded/resp_cqe_error/rnr_na\
      k_retry_err/roce_adp_retrans/rp_cnp_handled/rp_cnp_ignored/rx_icrc_encapsulated/symbol_e\
      rror","totals":{"port_rcv_data":,"port_rcv_packets":,"port_xmit_data":,"port_xmit_packet\
      s":,"port_xmit_wait":}},{"port":"\
      """
          .getBytes(UTF_8);

  /** Higher levels take half as long again, for a twentieth less. */
  private static final int LEVEL = 3;

  // Making one takes longer than most bodies do.
  private static final ThreadLocal<Deflater> DEFLATER =
      ThreadLocal.withInitial(() -> new Deflater(LEVEL));
  private static final ThreadLocal<Inflater> INFLATER = ThreadLocal.withInitial(Inflater::new);

  private PackedJson() {}

  static byte[] pack(byte[] json) {
    Deflater deflater = DEFLATER.get();
    try {
      deflater.setDictionary(DICTIONARY);
      deflater.setInput(json);
      deflater.finish();
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      byte[] buffer = new byte[2048];
      while (!deflater.finished()) {
        packed.write(buffer, 0, deflater.deflate(buffer));
      }
      return packed.toByteArray();
    } finally {
      deflater.reset();
    }
  }

  /** Java's inflating streams end where a dictionary is needed. */
  static byte[] unpack(byte[] body) {
    Inflater inflater = INFLATER.get();
    try {
      inflater.setInput(body);
      byte[] json = new byte[4 * 1024];
      int length = 0;
      while (true) {
        length += inflater.inflate(json, length, json.length - length);
        if (inflater.finished()) {
          return Arrays.copyOf(json, length);
        } else if (inflater.needsDictionary()) {
          inflater.setDictionary(DICTIONARY);
        } else if (length == json.length) {
          json = Arrays.copyOf(json, 2 * length);
        } else {
          throw new DataFormatException("it ends early");
        }
      }
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("a stored body is damaged: " + e.getMessage(), e);
    } finally {
      inflater.reset();
    }
  }
}
