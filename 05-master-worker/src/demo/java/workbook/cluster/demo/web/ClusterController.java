package workbook.cluster.demo.web;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.InvalidInputException;
import workbook.kit.sim.Fault;
import workbook.kit.visualization.Control;

/** The operations on the visualized cluster, which is simulated or real. Callers must not call it concurrently. */
interface ClusterController {
    Duration HEARTBEAT_INTERVAL = ofSeconds(2);
    Duration SWEEP_INTERVAL = ofSeconds(1);
    Duration WORKER_TIMEOUT = ofSeconds(10);
    Resources WORKER_RESOURCES = new Resources(2, 1024);
    int LOSS_PERCENT = 30;
    int SLOWDOWN_FACTOR = 5;

    /** The retry interval is long, because the visualization slows down every read and write. */
    TransferSettings TRANSFER_SETTINGS = new TransferSettings(TransferSettings.MAX_CHUNK_BYTES, 4, ofSeconds(4), 15);

    boolean hasNode(String node);

    void addWorker();

    /** Returns whether a driver is running an unfinished job. */
    boolean isJobRunning();

    void submitJob();

    /** Injects a crash, pause, partition or slowdown that lasts until it is cleared. */
    void injectFault(Fault fault);

    void injectMessageLoss();

    void restartMaster();

    /** Clears the faults of {@code node}. A killed master or worker restarts; a killed driver does not. */
    void clearFaults(String node);

    void clearAllFaults();

    /** Returns the page's controls for the operations of {@code controller}. */
    static List<Control> createControls(ClusterController controller) {
        return List.of(
                createNodeControl(controller, "kill", "Kill", node -> controller.injectFault(Fault.ofCrash(node))),
                createNodeControl(
                        controller, "freeze", "Pause node", node -> controller.injectFault(Fault.ofPause(node))),
                createNodeControl(
                        controller,
                        "partition",
                        "Isolate",
                        node -> controller.injectFault(Fault.ofPartition(node, Fault.ANY))),
                createNodeControl(
                        controller,
                        "slow",
                        "Slow",
                        node -> controller.injectFault(Fault.ofSlowdown(node, SLOWDOWN_FACTOR))),
                createNodeControl(controller, "heal", "Heal", controller::clearFaults),
                Control.of("add", "Add worker", controller::addWorker),
                Control.of("restart", "Restart master", controller::restartMaster),
                Control.of("submit", "New job", () -> {
                    if (controller.isJobRunning()) {
                        throw new InvalidInputException("A job is running. Wait for it to finish, or kill its driver.");
                    }
                    controller.submitJob();
                }),
                Control.of("lose", "Lose " + LOSS_PERCENT + "%", controller::injectMessageLoss),
                Control.of("heal-all", "Heal all", controller::clearAllFaults));
    }

    private static Control createNodeControl(
            ClusterController controller, String verb, String label, Consumer<String> effect) {
        return new Control(verb, label, Control.Target.MEMBER, node -> {
            if (!controller.hasNode(node)) {
                throw new InvalidInputException("There is no node named '" + node + "'.");
            }
            effect.accept(node);
        });
    }
}
