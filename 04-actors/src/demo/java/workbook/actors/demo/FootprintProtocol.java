package workbook.actors.demo;

import java.time.Duration;

/** The messages between the demo's two JVMs. */
public sealed interface FootprintProtocol {
    String SYSTEM_NAME = "remote";
    String SPAWNER_NAME = "spawner";

    /** Requests {@code actorCount} idle actors. The reply is a {@link HeapMeasurement}. */
    record SpawnActors(int actorCount) implements FootprintProtocol {}

    /** The used heap in bytes after a full garbage collection, before and after the actors were created. */
    record HeapMeasurement(long pid, int actorCount, long heapBefore, long heapAfter, Duration elapsed)
            implements FootprintProtocol {}
}
