package workbook.integrations.pekko;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import workbook.actors.api.SystemEvent;

/** The {@link SystemEvent} listeners of one actor system. Thread-safe. */
final class SystemEventListeners {
    private final List<Consumer<SystemEvent>> listeners = new CopyOnWriteArrayList<>();

    void addListener(Consumer<SystemEvent> listener) {
        listeners.add(listener);
    }

    void publishEvent(SystemEvent event) {
        listeners.forEach(listener -> listener.accept(event));
    }
}
