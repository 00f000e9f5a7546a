package workbook.cluster.internal.driver;

import java.util.function.Consumer;
import workbook.actors.api.ActorContext;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.host.Host;

/** What all jobs of one driver share. Confined to the driver actor, whose context is {@code actor}. */
record DriverContext(
        ActorContext actor,
        Host host,
        TransferSettings transferSettings,
        Schedulers schedulers,
        ExecutorPool executors,
        Consumer<DriverEvent> listener) {}
