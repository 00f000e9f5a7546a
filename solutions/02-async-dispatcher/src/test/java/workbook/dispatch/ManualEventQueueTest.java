package workbook.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.dispatch.fixtures.TextEvent;

class ManualEventQueueTest {
    private final ManualEventQueue queue = new ManualEventQueue();
    private final List<Event<?>> handled = new ArrayList<>();

    @Test
    void drainsFollowUpEventsAfterPendingEvents() {
        queue.post(new TextEvent("parent"));
        queue.post(new TextEvent("other"));

        queue.drainTo(event -> {
            if (event.equals(new TextEvent("parent"))) {
                queue.post(new TextEvent("child"));
            }
            handled.add(event);
        });

        assertThat(handled).map(TextEvent::getText).containsExactly("parent", "other", "child");
        assertThat(queue.isEmpty()).isTrue();
    }

    @Test
    void deliversOneEventAtATime() {
        queue.post(new TextEvent("a"));
        queue.post(new TextEvent("b"));

        queue.deliverNextTo(handled::add);

        assertThat(handled).containsExactly(new TextEvent("a"));
        assertThat(queue.getPendingEvents()).containsExactly(new TextEvent("b"));
    }

    @Test
    void rejectsReentrantDeliveryAndKeepsPendingEvents() {
        queue.post(new TextEvent("a"));
        queue.post(new TextEvent("b"));

        assertThatIllegalStateException().isThrownBy(() -> queue.drainTo(event -> queue.drainTo(handled::add)));
        queue.drainTo(handled::add);

        assertThat(handled).containsExactly(new TextEvent("b"));
    }
}
