package workbook.kit.sim;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import workbook.kit.sim.FaultInjector.Injection;
import workbook.kit.storage.MemoryStorage;
import workbook.kit.storage.Storage;
import workbook.kit.trace.Trace;

/** A simulated disk that provides only the guarantees documented by {@link Storage}. */
final class SimDisk {
    private final SimContext context;
    private final String node;
    private final MemoryStorage files = new MemoryStorage();
    private final Set<String> notDurable = new TreeSet<>();
    private final SeededRandom random;

    SimDisk(SimContext context, String node) {
        this.context = context;
        this.node = node;
        this.random = SeededRandom.of(context.seed, "disk", node);
    }

    Storage getFiles() {
        return files;
    }

    Storage createStorageFor(SimHost process) {
        return new ProcessStorage(process);
    }

    /** Randomly deletes, truncates or preserves each file that is not durable. */
    void simulateCrash() {
        try {
            for (String name : files.list()) {
                if (notDurable.contains(name)) {
                    damageFile(name);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot access a listed in-memory file", e);
        }
        notDurable.clear();
    }

    private void damageFile(String name) throws IOException {
        int outcome = random.nextInt(3);
        if (outcome == 0) {
            files.delete(name);
        } else if (outcome == 1) {
            try (InputStream in = files.open(name, 0)) {
                files.replace(name, in.readNBytes(random.nextInt((int) files.size(name) + 1)));
            }
        }
    }

    @FunctionalInterface
    private interface PartialWrite {
        void apply(SeededRandom faultRandom) throws IOException;
    }

    private final class ProcessStorage implements Storage {
        private final SimHost process;

        ProcessStorage(SimHost process) {
            this.process = process;
        }

        @Override
        public OutputStream create(String name) throws IOException {
            injectWriteFailure(name, faultRandom -> {});
            OutputStream out = files.create(name);
            notDurable.add(name);
            return out;
        }

        @Override
        public void append(String name, byte[] bytes) throws IOException {
            PartialWrite partialAppend =
                    faultRandom -> files.append(name, Arrays.copyOf(bytes, faultRandom.nextInt(bytes.length + 1)));
            injectWriteFailure(name, partialAppend);
            injectTornWrite(partialAppend);
            files.append(name, bytes);
            notDurable.remove(name);
        }

        @Override
        public void replace(String name, byte[] bytes) throws IOException {
            PartialWrite partialReplace = faultRandom -> {
                if (faultRandom.nextBoolean()) {
                    files.replace(name, bytes);
                    notDurable.remove(name);
                }
            };
            injectWriteFailure(name, partialReplace);
            injectTornWrite(partialReplace);
            files.replace(name, bytes);
            notDurable.remove(name);
        }

        @Override
        public void delete(String name) throws IOException {
            checkAlive();
            files.delete(name);
            notDurable.remove(name);
        }

        @Override
        public InputStream open(String name, long offset) throws IOException {
            return files.open(name, offset);
        }

        @Override
        public long size(String name) throws IOException {
            return files.size(name);
        }

        @Override
        public List<String> list() {
            return files.list();
        }

        private void injectWriteFailure(String name, PartialWrite partial) throws IOException {
            checkAlive();
            Injection writeFault = context.faultInjector.findActiveInjection(Fault.Kind.FAILING_WRITES, node);
            if (writeFault != null && writeFault.random.nextBooleanWithPercent(writeFault.fault.magnitude())) {
                partial.apply(writeFault.random);
                process.trace().recordEvent(Trace.Kind.NOTE, node, "fails to write " + name);
                throw new IOException("The simulated disk failed to write " + name);
            }
        }

        private void injectTornWrite(PartialWrite partial) throws IOException {
            Injection tornWriteFault = context.faultInjector.findActiveInjection(Fault.Kind.TORN_WRITE, node);
            if (tornWriteFault != null) {
                partial.apply(tornWriteFault.random);
                context.faultInjector.triggerPowerLoss(tornWriteFault);
                checkAlive();
            }
        }

        // The task that triggered a torn write continues to run, and must not modify any file.
        private void checkAlive() throws IOException {
            if (!process.isAlive()) {
                throw new IOException("The simulated node is down");
            }
        }
    }
}
