/* A program with a stray pointer may garble its own messages, so each is checked. */
#include "engine/record/client.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "engine/trace/database.h"
#include "engine/trace/guess.h"

_Static_assert((int)RECORD_MAX_PAGE_BYTES <= WRITER_PAGE_BYTES, "a page fits the writer");

typedef struct {
    MessageType type;
    const char *data;
    size_t bytes;
} Message;

Client *client_create(int socket) {
    Client *client = calloc(1, sizeof *client);
    if (client)
        client->socket = socket;
    return client;
}

void client_free(Client *client) {
    close(client->socket);
    signature_free(&client->begun.signature);
    cause_free(&client->begun.cause);
    insides_free(&client->insides);
    free(client);
}

static bool fill(Client *client, size_t bytes) {
    if (client->start == client->end || client->start + bytes > sizeof client->input) {
        memmove(client->input, client->input + client->start, client->end - client->start);
        client->end -= client->start;
        client->start = 0;
    }
    while (client->end - client->start < bytes) {
        ssize_t count = TEMP_FAILURE_RETRY(recv(client->socket, client->input + client->end,
                                                sizeof client->input - client->end, 0));
        if ((client->gone = count <= 0))
            return false;
        client->end += (size_t)count;
    }
    return true;
}

/* The message's data lasts until the next call. */
static bool receive(Client *client, Message *message) {
    MessageHead head;
    if (!fill(client, sizeof head))
        return false;
    memcpy(&head, client->input + client->start, sizeof head);
    if (head.bytes > MESSAGE_MAX_BYTES || !fill(client, sizeof head + head.bytes))
        return false;
    *message = (Message){head.type, client->input + client->start + sizeof head, head.bytes};
    client->start += sizeof head + head.bytes;
    return true;
}

static bool reply(Client *client, const void *data, size_t bytes) {
    client->gone =
        TEMP_FAILURE_RETRY(send(client->socket, data, bytes, MSG_NOSIGNAL)) != (ssize_t)bytes;
    return !client->gone;
}

static bool wants_insides(const RecordSetup *setup) {
    return setup->inside || setup->check || setup->costs;
}

static bool answer(Client *client, const Sequence *sequence, Verdict verdict, bool again) {
    const RecordSetup *setup = sequence->setup;
    RecorderAnswer message = {verdict, sequence->summarising, again,
                              .may_hurry = verdict == VERDICT_RECORD && !sequence->has_pattern &&
                                           !setup->launches.last && !wants_insides(setup)};
    for (size_t i = 0; verdict == VERDICT_RECORD && i < sizeof message.pointees; i++)
        message.pointees[i] = (uint8_t)begun_pointee(&client->begun, i);
    return reply(client, &message, sizeof message);
}

static bool send_wish(Client *client, const RecordSetup *setup) {
    WishMessage message = {client->insides.wish, "",
                           begun_pointer(&client->begun, setup->sought_argument - 1)};
    if (setup->sought_buffer)
        snprintf(message.sought_buffer, sizeof message.sought_buffer, "%s", setup->sought_buffer);
    return !wants_insides(setup) || reply(client, &message, sizeof message);
}

static bool take(Message *message, void *into, size_t bytes) {
    if (message->bytes < bytes)
        return false;
    memcpy(into, message->data, bytes);
    message->data += bytes;
    message->bytes -= bytes;
    return true;
}

static bool has_valid_order(const Dimensions *dimensions) {
    uint64_t seen = 0;
    for (size_t i = 0; dimensions->permuted && i < dimensions->rank; i++) {
        if (dimensions->order[i] >= dimensions->rank || seen >> dimensions->order[i] & 1)
            return false;
        seen |= (uint64_t)1 << dimensions->order[i];
    }
    return true;
}

static bool has_valid_shape(const BufferMessage *about) {
    Buffer flat;
    return !about->shaped ||
           (about->dimensions.rank <= MAX_RANK && has_valid_order(&about->dimensions) &&
            buffer_reshape(&flat, &about->dimensions) && flat.rows == about->rows &&
            flat.columns == about->columns);
}

static bool take_buffer(const Client *client, Sequence *sequence, Message message) {
    BufferMessage about;
    if (!take(&message, &about, sizeof about) || (unsigned)about.type >= ELEMENT_TYPE_COUNT ||
        about.page_bytes < MIN_PAGE_BYTES || about.page_bytes > RECORD_MAX_PAGE_BYTES ||
        !has_valid_shape(&about) || (about.copy && !about.shaped))
        return false;
    about.name[sizeof about.name - 1] = '\0';
    return buffers_declare(&sequence->buffers, client->process, &about);
}

static bool take_page(const Client *client, Sequence *sequence, Message message) {
    PageMessage page;
    LiveBuffer *buffer = take(&message, &page, sizeof page)
                             ? buffers_find(&sequence->buffers, client->process, page.key)
                             : NULL;
    if (!buffer)
        return false;
    size_t total = buffer_message_bytes(&buffer->about), size = buffer->about.page_bytes;
    if (page.page >= (total + size - 1) / size)
        return false;
    size = total - page.page * size < size ? total - page.page * size : size;
    if (buffer->summarised)
        writer_stored_again(sequence->writer, buffer->id);
    buffer->summarised = false;
    char *data = writer_page(sequence->writer, buffer->id, page.page, size);
    if (page.fill >= 0) {
        memset(data, page.fill, size);
        return true;
    }
    if (!take(&message, data, size))
        return false;
    if (buffer->about.unnamed && buffer->source == TYPE_UNKNOWN)
        buffers_guess(&sequence->buffers, buffer, guess_elements(data, size), TYPE_FROM_BYTES);
    return true;
}

static bool take_summary(const Client *client, Sequence *sequence, Message message, bool retyped) {
    SummaryMessage sent;
    LiveBuffer *buffer = take(&message, &sent, sizeof sent)
                             ? buffers_find(&sequence->buffers, client->process, sent.key)
                             : NULL;
    if (!buffer || (unsigned)sent.summary.type >= ELEMENT_TYPE_COUNT)
        return false;
    sequence->buffers.edition += retyped && buffer->first_step < sequence->buffers.shown;
    if (retyped)
        writer_retype_summaries(sequence->writer, buffer->id, &sent.summary);
    else
        writer_summary(sequence->writer, sequence->step.number, buffer->id, &sent.summary);
    sequence->has_summaries = buffer->summarised = true;
    return true;
}

static bool take_member(const Client *client, Sequence *sequence, Message message) {
    MemberMessage member;
    if (!take(&message, &member, sizeof member) || sequence->step.kind != STEP_CHECKPOINT)
        return false;
    member.name[sizeof member.name - 1] = member.dtype[sizeof member.dtype - 1] = '\0';
    member.reason[sizeof member.reason - 1] = '\0';
    const LiveBuffer *buffer = buffers_find(&sequence->buffers, client->process, member.key);
    sequence_add_member(
        sequence, &(Argument){member.name, member.dtype, member.reason, buffer ? buffer->id : 0});
    return true;
}

/* A library's kernels load whole tiles, and drop what lay outside the problem. */
static bool is_librarys_habit(const Begun *begun, Message message) {
    const OperatorMessage *by = &begun->cause.about;
    RawFinding finding;
    return message.type == MESSAGE_FINDING && take(&message, &finding, sizeof finding) &&
           finding.kind == FINDING_UNWRITTEN && finding.space == SPACE_SHARED &&
           ((by->serial && !*by->parameters) || strstr(begun->symbol, "_cublas") ||
            strstr(begun->symbol, "_cudnn"));
}

/* The messages that may come at any time: frees, cancellations, callers, operators, texts and
 * insides. */
static bool take_notice(Client *client, Sequence *sequence, Message message) {
    char text[512] = "";
    uint32_t key;
    if (message.type == MESSAGE_FREE && take(&message, &key, sizeof key)) {
        buffers_end(&sequence->buffers, client->process, key);
    } else if (message.type == MESSAGE_OPERATOR) {
        return cause_take_operator(&client->begun.cause, message.data, message.bytes);
    } else if (message.type == MESSAGE_OPERAND) {
        return cause_take_operand(&client->begun.cause, message.data, message.bytes);
    } else if (message.type == MESSAGE_CANCEL) {
        client->running = false;
    } else if (message.type == MESSAGE_CALLER && take(&message, &client->begun.line, sizeof(int))) {
        snprintf(client->begun.file, sizeof client->begun.file, "%.*s", (int)message.bytes,
                 message.data);
    } else if (message.type >= MESSAGE_NOTE && message.type <= MESSAGE_DEVICE &&
               take(&message, text, message.bytes % sizeof text)) {
        (message.type == MESSAGE_DEVICE ? sequence_use_device : sequence_note)(sequence, text);
        if (message.type == MESSAGE_REFUSAL) {
            sequence->state.refused = true;
            failure_set(&sequence->state.failure, STATUS_SYSTEM, "%s", text);
        }
    } else if (!is_librarys_habit(&client->begun, message)) {
        return insides_take(&client->insides, message.type, message.data, message.bytes);
    }
    return true;
}

static void number_process(Client *client, Sequence *sequence) {
    if (!client->process)
        client->process = ++sequence->processes;
}

/* Whether a whole one has come. Waiting for more would keep the caller from its other work for as
 * long as a log streams in. */
static bool has_message(const Client *client) {
    MessageHead head;
    if (client->end - client->start < sizeof head)
        return false;
    memcpy(&head, client->input + client->start, sizeof head);
    return head.bytes <= client->end - client->start - sizeof head ||
           head.bytes > MESSAGE_MAX_BYTES;
}

static bool next_is(const Client *client, MessageType type) {
    MessageHead head = {0};
    return has_message(client) && memcpy(&head, client->input + client->start, sizeof head) &&
           head.type == type;
}

static bool amend(Client *client, Sequence *sequence, Message message) {
    uint64_t serial;
    bool ok = take(&message, &serial, sizeof serial);
    while (ok && (ok = receive(client, &message)) && message.type != MESSAGE_DONE)
        ok = message.type == MESSAGE_BUFFER ? take_buffer(client, sequence, message)
             : message.type == MESSAGE_SUMMARY
                 ? take_summary(client, sequence, message, true)
                 : message.type == MESSAGE_OPERAND &&
                       operands_amend(&client->begun.cause, serial, message.data, message.bytes,
                                      &sequence->buffers, client->process);
    if (ok && serial == client->begun.cause.about.serial)
        client->begun.cause.about.serial = 0;
    return ok;
}

static bool take_changes(Client *client, Sequence *sequence, Message message) {
    ChangesMessage changes;
    if (!take(&message, &changes, sizeof changes) ||
        (changes.cause == CHANGED_BY_STEP && !client->running))
        return false;
    changes.error[sizeof changes.error - 1] = '\0';
    insides_place_fault(&client->insides, &changes);
    number_process(client, sequence);
    sequence_begin(sequence, &changes, &client->begun, client->process);
    bool ok = true;
    while (ok && (ok = receive(client, &message)) && message.type != MESSAGE_DONE)
        ok = message.type == MESSAGE_PAGE      ? take_page(client, sequence, message)
             : message.type == MESSAGE_BUFFER  ? take_buffer(client, sequence, message)
             : message.type == MESSAGE_SUMMARY ? take_summary(client, sequence, message, false)
             : message.type == MESSAGE_MEMBER  ? take_member(client, sequence, message)
                                               : take_notice(client, sequence, message);
    /* If the operator has returned already, one transaction does for both. */
    if (ok && changes.summarised && changes.cause == CHANGED_BY_STEP &&
        next_is(client, MESSAGE_AMENDMENT))
        ok = receive(client, &message) && amend(client, sequence, message);
    if (!ok) {
        writer_undo_step(sequence->writer);
        return false;
    }
    bool done = sequence_commit(sequence, &client->begun, &client->insides, client->process);
    if (done && changes.cause == CHANGED_BY_STEP) {
        client->running = false;
        client->begun.cause.about.serial = 0;
    }
    return changes.summarised || answer(client, sequence, sequence_outlook(sequence), !done);
}

static bool take_amendment(Client *client, Sequence *sequence, Message message) {
    sequence_begin_amendment(sequence);
    bool ok = amend(client, sequence, message);
    sequence_commit_amendment(sequence);
    return ok;
}

static bool take_begin(Client *client, Sequence *sequence, Message message) {
    if (!begun_read(&client->begun, message.data, message.bytes))
        return false;
    Verdict verdict = sequence_judge(sequence, &client->begun);
    sequence_wish(sequence, &client->begun, verdict, &client->insides);
    client->stalled = false;
    /* If it is gone by now, it never made the call. */
    bool answered = answer(client, sequence, verdict, false) &&
                    (verdict != VERDICT_RECORD || send_wish(client, sequence->setup));
    if (client->begun.begin.hurried) { /* it has not waited to make the call */
        client->gone = false;
        client->ignored |= verdict != VERDICT_RECORD;
        answered = true;
    }
    client->running = answered && verdict == VERDICT_RECORD;
    return answered;
}

static bool drop_batch(Client *client) {
    Message message;
    bool ok;
    while ((ok = receive(client, &message)) && message.type != MESSAGE_DONE)
        continue;
    return ok;
}

static bool take_message(Client *client, Sequence *sequence, Message message) {
    if (message.type == MESSAGE_BEGIN)
        return take_begin(client, sequence, message);
    if (message.type != MESSAGE_CHANGES && message.type != MESSAGE_AMENDMENT)
        return take_notice(client, sequence, message);
    if (client->ignored)
        return drop_batch(client);
    return (message.type == MESSAGE_CHANGES ? take_changes : take_amendment)(client, sequence,
                                                                             message);
}

bool client_serve(Client *client, Sequence *sequence) {
    Message message;
    bool ok;
    do
        ok = receive(client, &message) && take_message(client, sequence, message);
    while (ok && has_message(client));
    return ok;
}

void client_end(Client *client, Sequence *sequence) {
    static const ChangesMessage cut_off = {.cause = CHANGED_BY_STEP,
                                           .error = "the program ended before this launch did"};
    if (!client->gone) {
        sequence_note(sequence, "A process garbled its report, and the rest of it was left out.");
    } else if (client->running && client->begun.begin.kind == CALL_CHECKPOINT) {
        sequence_note(sequence, "The program ended during a checkpoint, which was left out.");
    } else if (client->running && client->begun.begin.kind < CALL_HOST) {
        number_process(client, sequence);
        do
            sequence_begin(sequence, &cut_off, &client->begun, client->process);
        while (!sequence_commit(sequence, &client->begun, &client->insides, client->process));
    }
    buffers_end_process(&sequence->buffers, client->process);
}
