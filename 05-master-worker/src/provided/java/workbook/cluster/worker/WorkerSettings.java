package workbook.cluster.worker;

import java.time.Duration;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.net.Address;

/**
 * The settings of one incarnation of a worker.
 *
 * @param resources the total cores and memory that it offers
 */
public record WorkerSettings(WorkerId id, Address master, Resources resources, Duration heartbeatInterval) {}
