# shellcheck shell=sh
# Makes, in the current directory, a host of 8 ports with 49 counter files each, and an empty JVM.
# The host reads the real kernel log, and has an mlxlink that shows a healthy module.

counters="symbol_error link_error_recovery link_downed port_rcv_errors port_rcv_remote_physical_errors
  local_link_integrity_errors excessive_buffer_overrun_errors port_rcv_switch_relay_errors VL15_dropped
  port_xmit_constraint_errors port_rcv_constraint_errors port_xmit_discards port_xmit_wait
  port_xmit_data port_rcv_data port_xmit_packets port_rcv_packets
  unicast_xmit_packets unicast_rcv_packets multicast_xmit_packets multicast_rcv_packets"
hw_counters="lifespan rx_write_requests rx_read_requests rx_atomic_requests rx_dct_connect
  local_ack_timeout_err req_transport_retries_exceeded packet_seq_err out_of_sequence implied_nak_seq_err
  duplicate_request rnr_nak_retry_err req_rnr_retries_exceeded out_of_buffer req_remote_access_errors
  req_remote_invalid_request resp_remote_access_errors resp_local_length_error req_cqe_error resp_cqe_error
  req_cqe_flush_error resp_cqe_flush_error roce_adp_retrans roce_adp_retrans_to roce_slow_restart
  roce_slow_restart_cnps roce_slow_restart_trans rx_icrc_encapsulated"

for adapter in 0 1 2 3 4 5 6 7; do
  port=sys/mlx5_$adapter/ports/1
  mkdir -p "$port/counters" "$port/hw_counters" "$port/gids"
  echo "4: ACTIVE" >"$port/state"
  echo "400 Gb/sec (4X NDR)" >"$port/rate"
  echo InfiniBand >"$port/link_layer"
  echo "0x1$adapter" >"$port/lid"
  echo "fe80:0000:0000:0000:a088:c203:0000:001$adapter" >"$port/gids/0"
  for name in $counters; do echo 0 >"$port/counters/$name"; done
  for name in $hw_counters; do echo 0 >"$port/hw_counters/$name"; done
done
cat >mlxlink <<'END'
#!/bin/sh
cat <<READING
Vendor Name : Acme
Vendor Part Number : OSFP-400G
Vendor Serial Number : SN-$2
Temperature [C] : 55 [-10..80]
Voltage [mV] : 3250.0 [2970..3630]
Bias Current [mA] : 250.000,250.000 [40..480]
Rx Power Current [dBm] : 3.100,2.500 [-9.914..6.999]
Tx Power Current [dBm] : 2.000,1.900 [-6.904..6.999]
Time Since Last Clear [Min] : 60.0
Effective Physical Errors : 0
Raw Physical Errors Per Lane : 1000,1000
READING
END
chmod +x mlxlink
mkdir spool
(umask 077 && head -c 32 /dev/urandom >key)
cat >bhealth.yaml <<END
key_file: key
spool_dir: spool
store: bhealth.db
lsf: {bin_dir: lsf/bin}
host: {infiniband_path: sys, state_dir: state, run_dir: run, mlxlink: ./mlxlink}
links:
  - {hosts: "*", ports: [mlx5_0/1, mlx5_1/1], rate: 400}
END
echo 'class Empty { public static void main(String[] arguments) {} }' >Empty.java
javac Empty.java
