package workbook.dispatch.internal.wiring;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;
import workbook.dispatch.EventRouter;
import workbook.dispatch.fixtures.TextEvent;

class DispatchComponentFactoryTest {
    @Test
    void createRouterWithoutFallbackThrowsForAnUnknownId() {
        EventRouter<String, TextEvent> router = DispatchComponentFactory.createRouter(TextEvent::text);

        assertThatIllegalStateException()
                .isThrownBy(() -> router.handle(new TextEvent("job-9")))
                .withMessageContaining("the id job-9");
    }
}
