package workbook.testkitclient;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Classes that are analyzed and never run. Any thread may call {@code update} and {@code read}. */
@SuppressWarnings({"unused", "EffectivelyPrivate"})
final class DataRaceSamples {
    private DataRaceSamples() {}

    static final class Racy {
        private Racy() {}

        static final class PlainFlag {
            private final Thread thread = new Thread(this::runLoop, "loop");
            private boolean shared;

            private void runLoop() {
                while (!shared) {
                    Thread.onSpinWait();
                }
            }

            void update() {
                shared = true;
                thread.interrupt();
            }

            void read() {}
        }

        static final class LockedWriteOnly {
            private boolean shared;

            void start() {
                Thread.ofVirtual().start(new Runnable() {
                    @Override
                    public void run() {
                        while (!shared) {
                            Thread.onSpinWait();
                        }
                    }
                });
            }

            synchronized void update() {
                shared = true;
            }

            void read() {}
        }

        static final class UnlockedGetter {
            private int shared;

            synchronized void update() {
                shared++;
            }

            int read() {
                return shared;
            }
        }

        static final class UnlockedSetter {
            private int shared;

            void update(int value) {
                shared = value;
            }

            synchronized int read() {
                return shared;
            }
        }

        static final class PlainMap {
            private final Map<String, Integer> shared = new HashMap<>();

            synchronized void update(String key) {
                shared.merge(key, 1, Integer::sum);
            }

            List<Integer> read() {
                return List.copyOf(shared.values());
            }
        }

        static final class PlainList {
            private final List<Integer> shared = new ArrayList<>();

            void update(int value) {
                shared.add(value);
            }

            synchronized int read() {
                return shared.size();
            }
        }
    }

    static final class Safe {
        private Safe() {}

        static final class VolatilePublication {
            private volatile boolean ready;
            private int value;

            void update() {
                value = 1;
                ready = true;
            }

            int read() {
                return ready ? value : 0;
            }
        }

        static final class AtomicOwnership {
            private final AtomicBoolean owned = new AtomicBoolean();
            private int count;

            void update() {
                if (owned.compareAndSet(false, true)) {
                    count++;
                    owned.set(false);
                }
            }

            void read() {}
        }

        static final class Monitor {
            private final List<String> values = new ArrayList<>();

            void update(String value) {
                synchronized (values) {
                    addValue(value);
                }
            }

            private void addValue(String value) {
                values.add(value);
            }

            int read() {
                synchronized (values) {
                    return values.size();
                }
            }
        }

        static final class ExplicitLock {
            private final Lock lock = new ReentrantLock();
            private int count;

            void update() {
                runLocked(() -> count++);
            }

            void read(List<Integer> counts) {
                runLocked(() -> counts.add(count));
            }

            private void runLocked(Runnable action) {
                lock.lock();
                try {
                    action.run();
                } finally {
                    lock.unlock();
                }
            }
        }

        static final class ThreadSafeCollections {
            private final Map<String, String> concurrent = new ConcurrentHashMap<>();
            private final List<String> wrapped = Collections.synchronizedList(new ArrayList<>());
            private final List<String> constant = new ArrayList<>();

            ThreadSafeCollections() {
                List.of("a", "b").forEach(value -> constant.add(value));
            }

            void update(String key) {
                concurrent.put(key, key);
            }

            void update() {
                wrapped.add("a");
            }

            int read() {
                return constant.size();
            }
        }

        static final class Confinement {
            private final Thread thread = new Thread(this::runLoop);
            private int count;

            void start() {
                count = 1;
                thread.start();
            }

            private void runLoop() {
                count++;
            }

            void update() {
                if (Thread.currentThread().equals(thread)) {
                    count++;
                }
            }

            int read() throws InterruptedException {
                thread.join();
                return count;
            }
        }

        static final class QueueHandoff {
            private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
            private boolean stopped;

            void update() {
                stopped = true;
                queue.add("stop");
            }

            boolean read() throws InterruptedException {
                return queue.take().equals("stop") && stopped;
            }
        }

        static final class ExecutorHandoff {
            private int argument;

            synchronized int update(ExecutorService executor) throws InterruptedException, ExecutionException {
                argument++;
                return executor.submit(() -> argument).get();
            }

            void read() {}
        }
    }
}
