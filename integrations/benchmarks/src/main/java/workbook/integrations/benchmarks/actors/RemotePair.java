package workbook.integrations.benchmarks.actors;

/** A sender and a receiver in two actor systems of one JVM, connected over loopback. Not thread-safe. */
interface RemotePair extends AutoCloseable {
    /** Makes the sender run {@code burstSender}. The previous one must have completed. */
    void startSending(BurstSender burstSender);

    @Override
    void close();
}
