// What a route does to a request on its way through the gateway. Each kind of filter has a file
// here, and acts in the phases below, which are in the order that they come in.
//
// Redirects and rewrites come before all this, in runtime/model/apply.h, which `explain` runs too.
#pragma once

#include <memory>
#include <vector>

#include "runtime/http/stream.h"
#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

struct Incoming;

// One lives as long as its request. So may the text that it puts into fields.
class Filter : public net::Recycled {
 public:
  virtual ~Filter() = default;

  // Before each try. The fields are those that the backend will get.
  virtual void on_request_head(http::Fields& /*fields*/) {}
  // Once for each piece of the body. Unless a filter reads it, the body may pass unseen.
  virtual bool reads_body() const { return false; }
  virtual void on_request_data(std::string_view /*bytes*/, bool /*end*/) {}
  virtual void on_request_trailers(http::Fields& /*fields*/) {}

  // The backend's final response, or the route's redirect. `fields` replace those of `head`.
  virtual void on_response_head(http::ResponseHead& /*head*/, http::Fields& /*fields*/) {}
  // In place of that, if the gateway answers with an error or to a preflight.
  virtual void on_own_answer(http::Fields& /*fields*/) {}
  // The backend's other fields: those of an interim response, before the head, or its trailers.
  virtual void on_other_response_fields(http::Fields& /*fields*/) {}

  // The request has ended. It is not called if the gateway stops.
  virtual void on_end() {}
};

using FilterPtr = std::unique_ptr<Filter>;
using Filters = std::vector<FilterPtr, net::RecyclingAllocator<FilterPtr>>;

// The settings must outlive these.
FilterPtr header_filter(const FilterSettings& settings);
FilterPtr cors_filter(const Cors& cors, const Incoming& request);

// Starts a copy of the request. Null if this request is not to be copied.
FilterPtr mirror_filter(const WorkerContext& context, const LiveMirror& mirror,
                        const Incoming& request, std::string_view upstream_target);

// All of the route's filters, in order. Mirrors need a request that is forwarded, and are not among
// them.
Filters filters_for(const LiveRoute& route, const Incoming& request);

}  // namespace minke::proxy
