package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorRef;

/** The executor prefers to run a recipient on its sender's thread. That must not starve any actor. */
public class ThreadSharingTest extends ActorTestBase {
    @Test
    void deliversAReplyToABlockedActor() {
        ActorRef requester = createActor("requester");
        ActorRef other = createActor("other");
        ActorCommand replyCommand = context -> context.sender().tell("reply");

        for (int round = 0; round < 50; round++) {
            Object reply = evaluateInActor(
                    requester,
                    context -> context.ask(other, replyCommand, Duration.ofMinutes(1))
                            .join());
            assertThat(reply).isEqualTo("reply");
        }
    }

    @Test
    void starvesNoActorUnderContinuousPingPong() {
        ActorCommand pingPong = new ActorCommand() {
            @Override
            public void execute(ActorContext context) {
                context.sender().tell(this, context.self());
            }
        };
        IntStream.range(0, 3).forEach(pair -> createActor("ping" + pair).tell(pingPong, createActor("pong" + pair)));
        ActorRef otherActor = createActor("other");

        for (int round = 0; round < 20; round++) {
            assertThat(evaluateInActor(otherActor, ActorContext::self)).isEqualTo(otherActor);
        }
    }
}
