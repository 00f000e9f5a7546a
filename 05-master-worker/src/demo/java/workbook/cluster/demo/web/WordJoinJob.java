package workbook.cluster.demo.web;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import workbook.cluster.demo.WordJoin;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.rdd.Tuple2;
import workbook.rdd.spi.Rdd;

/** The visualized RDD program, which collects {@link WordJoin}. */
record WordJoinJob(Path input, Path tempDirectory) {
    /** Starts a driver without running the simulation. The returned future completes when the action has ended. */
    CompletableFuture<?> submitTo(SimulatedCluster cluster, ClusterTraceListener traceListener) {
        ClusterRddBackend backend = cluster.startApplication(1);
        Rdd<Tuple2<String, Tuple2<Long, Long>>> joined;
        try {
            joined = WordJoin.createRdd(backend, input, tempDirectory).rdd();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Integer> partitions =
                IntStream.range(0, joined.getPartitionCount()).boxed().toList();
        List<Tuple2<String, Tuple2<Long, Long>>> rows = new ArrayList<>();
        return backend.startAction("collect", joined, partitions, (_, records) -> records.forEachRemaining(rows::add))
                .whenComplete((_, failure) -> {
                    if (failure == null) {
                        traceListener.recordTopWords(WordJoin.formatTopWords(rows, TopWordsJob.DISPLAYED_WORD_COUNT));
                    } else {
                        traceListener.recordJobFailure(failure.getCause() == null ? failure : failure.getCause());
                    }
                    var _ = backend.stopApplication();
                });
    }
}
