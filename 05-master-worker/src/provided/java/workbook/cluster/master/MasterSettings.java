package workbook.cluster.master;

import java.time.Duration;
import workbook.kit.net.Address;

/**
 * The settings of one incarnation of a master.
 *
 * @param address the address that workers connect to
 * @param incarnation unique to each start, because executor ids contain it
 * @param sweepInterval the interval between checks for timed-out workers
 * @param timeout the maximum time between heartbeats of a worker or a driver
 */
public record MasterSettings(Address address, long incarnation, Duration sweepInterval, Duration timeout) {}
