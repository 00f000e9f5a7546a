package workbook.cluster.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.calls.api.JobId;
import workbook.calls.api.StageId;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.compute.PartitionId;
import workbook.cluster.internal.compute.RddTask;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.executor.TaskMessage.BlockLocation;
import workbook.cluster.internal.executor.TaskMessage.LaunchTask;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.net.Connection;
import workbook.kit.sim.Simulation;

class LaunchTaskSizeTest {
    private static final long LARGE_OFFSET = 1L << 40;
    private static final StageId MAP_STAGE = new JobId(999).getStageId(99);

    private static LaunchTask createLargestLaunchMessage(ActorRef owner) {
        List<Block> blocks = IntStream.range(0, DriverSettings.MAX_SPLITS)
                .mapToObj(map ->
                        new Block(MAP_STAGE.getTaskId(map).getAttemptId(9).toString(), LARGE_OFFSET, LARGE_OFFSET))
                .toList();
        PartitionId partition = new PartitionId(1, 1);
        RddTask.Binding binding = new RddTask.Binding(
                partition, false, blocks.stream().map(Block::file).toList());
        return new LaunchTask(
                MAP_STAGE.getTaskId(0).getAttemptId(0),
                new TaskCode.Submitted(new RddTask(partition, "code", List.of(), List.of(binding))),
                List.of(new BlockLocation(owner, blocks)));
    }

    @Test
    void fitsTheLargestLaunchMessageInOneFrame() {
        Simulation sim = Simulation.createUntraced(1);
        List<Integer> sizes = new ArrayList<>();
        sim.addFrameListener((stage, frame) -> sizes.add(frame.getBytes().length));
        ActorEngine engine = ActorEngine.forName(ActorEngine.WORKBOOK);
        sim.addNode(
                ClusterTestData.MASTER_ADDRESS.host(),
                host -> engine.start(
                        host,
                        ClusterComponentFactory.createSystemSettings()
                                .withBindAddress(ClusterTestData.MASTER_ADDRESS)));
        sim.addNode("driver", host -> {
            ActorSystem system = engine.start(host, ClusterComponentFactory.createSystemSettings());
            ActorRef owner = system.actorOf(ClusterTestData.createIdleExecutorProps(
                    ClusterTestData.createExecutorSpec(1, ClusterTestData.createWorkerId("w"), 1)));
            system.actorSelection(ClusterProtocol.getMasterPath(ClusterTestData.MASTER_ADDRESS))
                    .tell(createLargestLaunchMessage(owner));
        });
        sim.runFor(Duration.ofSeconds(1));

        // Reserve the rest of the frame for the refs of up to 256 block owners.
        assertThat(sizes).anyMatch(size -> size > DriverSettings.MAX_SPLITS * 30);
        assertThat(sizes).allMatch(size -> size < Connection.MAX_FRAME_BYTES - 256 * 500);
    }
}
