package workbook.actors.internal;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.TimerScheduler;
import workbook.actors.spi.AskSupport;
import workbook.actors.spi.CancellableMessage;
import workbook.actors.spi.Children;
import workbook.actors.spi.FailureHandler;
import workbook.actors.spi.Mailbox;
import workbook.actors.spi.MessageQueue;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.SelectionResolver;
import workbook.actors.spi.TempRefRegistry;
import workbook.actors.spi.Watchers;
import workbook.actors.spi.remote.Associations;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RefCodec;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.time.Clock;
import workbook.kit.time.Scheduler;

/** Creates the components that the exercises implement. Most are created when an actor first needs them. */
public interface RuntimeComponentFactory {
    <T> Mailbox<T> createMailbox(MessageQueue<T> messageQueue, Mailbox.MessageHandler<T> handler, Executor executor);

    AbstractActorCell createCell(LocalActorRef owner, Props props);

    Children createChildren();

    SelectionResolver createResolver();

    Watchers createWatchers(Consumer<ActorRef> sendTerminated);

    AskSupport createAskSupport(TempRefRegistry tempRefs, Scheduler scheduler);

    TimerScheduler createTimers(Scheduler scheduler, Consumer<CancellableMessage> mailbox);

    FailureHandler createFailureHandler(FailureHandler.ActorLifecycle actor, Clock clock);

    PathParser createPathParser();

    EnvelopeCodec createEnvelopeCodec(PayloadSerializer serializer);

    RefCodec createRefCodec(RefCodec.RefProvider provider);

    Associations createAssociations(Function<Address, Connection> connector);
}
