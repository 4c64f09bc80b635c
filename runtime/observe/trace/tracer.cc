#include "runtime/observe/trace/tracer.h"

namespace minke::observe {

Tracer::Tracer(const TraceSettings& settings, EventQueue& spans)
    : sampler_(settings.sampler), read_(settings.read), write_(settings.write), spans_(spans) {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device(), device(), device()};
  random_.seed(seed);
}

uint64_t Tracer::new_id() { return std::max<uint64_t>(random_(), 1); }

TraceContext Tracer::start_request(const proxy::RequestRecord& request) {
  TraceContext context = read_context(request.fields, read_);
  if (!context.trace_id) context.trace_id = {new_id(), new_id()};
  context.span_id = new_id();
  context.sampled = sampler_.samples(context);
  context.debug = context.debug && *context.sampled;
  return context;
}

void Tracer::send_try(TraceContext& context, http::Fields& fields) {
  context.try_id = new_id();
  writer_.write(context, write_ | context.received, fields);
}

void Tracer::end_try(TraceContext& context, const proxy::RequestRecord& request) {
  if (context.try_id == 0) context.try_id = new_id();  // It never connected.
  if (*context.sampled) report(Event::Kind::kTry, context, request);
  context.try_id = 0;
}

void Tracer::end_request(const TraceContext& context, const proxy::RequestRecord& request) {
  if (*context.sampled) report(Event::Kind::kRequest, context, request);
}

void Tracer::report(Event::Kind kind, const TraceContext& context,
                    const proxy::RequestRecord& request) {
  spans_.push(kind, request, context,
              context.has_state ? read_trace_state(request.fields, state_) : "");
}

}  // namespace minke::observe
