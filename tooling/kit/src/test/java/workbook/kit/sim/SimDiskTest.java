package workbook.kit.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import workbook.kit.storage.Storage;

class SimDiskTest {
    private static final byte[] OLD_CONTENT = "old".getBytes(UTF_8);
    private static final byte[] NEW_CONTENT = "XY".getBytes(UTF_8);

    private interface StorageScenario {
        void run(Simulation sim, Storage storage) throws IOException;
    }

    @Test
    void preservesDurableDataOnCrash() throws IOException {
        assertThat(collectFileContents((sim, storage) -> {
                    storage.create("file").write(OLD_CONTENT);
                    storage.append("file", NEW_CONTENT);
                    sim.injectFault(Fault.ofRestart("node"));
                }))
                .containsExactly("oldXY");
    }

    @Test
    void losesArbitrarySuffixOfUnsyncedDataOnCrash() throws IOException {
        assertThat(collectFileContents((sim, storage) -> {
                    storage.create("file").write(NEW_CONTENT);
                    sim.injectFault(Fault.ofRestart("node"));
                }))
                .containsExactly("", "X", "XY", "missing");
    }

    @Test
    void appendMayWritePrefixOnFailure() throws IOException {
        assertThat(collectFileContents((sim, storage) -> {
                    sim.injectFault(Fault.ofFailingWrites("node", 100));
                    assertThatIOException().isThrownBy(() -> storage.append("file", NEW_CONTENT));
                    assertThatIOException().isThrownBy(() -> storage.create("file"));
                    assertThat(sim.getNode("node").isUp()).isTrue();
                }))
                .containsExactly("old", "oldX", "oldXY");
    }

    @Test
    void crashesNodeOnTornWriteUntilFaultEnds() throws IOException {
        assertThat(collectFileContents((sim, storage) -> {
                    sim.injectFault(Fault.ofTornWrite("node").withDuration(ofSeconds(5)));
                    assertThat(sim.getNode("node").isUp()).isTrue();
                    assertThatIOException().isThrownBy(() -> storage.append("file", NEW_CONTENT));
                    assertThat(sim.getNode("node").isUp()).isFalse();
                    assertThatIOException().isThrownBy(() -> storage.delete("file"));
                    sim.runUntilFaultsEnd();
                    assertThat(sim.getNode("node").getStartCount()).isEqualTo(2);
                }))
                .containsExactly("old", "oldX", "oldXY");
    }

    @Test
    void replaceIsAtomicUnderFaults() throws IOException {
        for (Fault fault : List.of(Fault.ofTornWrite("node"), Fault.ofFailingWrites("node", 100))) {
            assertThat(collectFileContents((sim, storage) -> {
                        sim.injectFault(fault);
                        assertThatIOException().isThrownBy(() -> storage.replace("file", NEW_CONTENT));
                    }))
                    .containsExactly("XY", "old");
        }
    }

    /** Returns every content that the file, initially "old", has after {@code scenario}, over 100 seeds. */
    private static Set<String> collectFileContents(StorageScenario scenario) throws IOException {
        Set<String> contents = new TreeSet<>();
        for (long seed = 0; seed < 100; seed++) {
            Simulation sim = Simulation.createUntraced(seed);
            List<Storage> storages = new ArrayList<>();
            Storage files =
                    sim.addNode("node", host -> storages.add(host.storage())).getFiles();
            files.replace("file", OLD_CONTENT);
            scenario.run(sim, storages.get(0));
            contents.add(
                    files.list().isEmpty()
                            ? "missing"
                            : new String(files.open("file", 0).readAllBytes(), UTF_8));
        }
        return contents;
    }
}
