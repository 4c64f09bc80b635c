// The event loop of one thread. A turn waits for events, hands them out, fires timers, runs the
// tasks that all this deferred (above all, one write for each connection), and then destroys what
// has retired.
//
// Two rules keep callbacks safe. A call down into a channel or a stream never calls back up: events
// come only from the loop. And nothing is destroyed in the middle of a turn.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "runtime/base/fd.h"
#include "runtime/base/result.h"
#include "runtime/net/list.h"
#include "runtime/net/poller.h"
#include "runtime/net/timer.h"

namespace minke::net {

class Channel;
class Loop;

// Work for later. Deferring it twice runs it once.
class Task : public Link<Task> {
 public:
  explicit Task(Callback callback) : callback_(callback) {}
  void run() const { callback_(); }

 private:
  Callback callback_;
};

// What a resident holds of the things that can run short.
struct Holding {
  uint64_t owner = 0;  // The backend that it is held for, or 0 for none.
  double sockets = 0;  // Requests that share a socket each hold a part of it.
  size_t bytes = 0;
  Time active_at;           // When it last made progress. Zero if it has not started.
  bool long_lived = false;  // It is not about to end by itself.
};

// An object that the loop owns, such as a connection. It lives until it retires.
class Resident : public Link<Resident> {
 public:
  explicit Resident(Loop& loop);
  virtual ~Resident() = default;

  // The gateway is stopping: finish what is under way, and take on no more.
  virtual void drain() {}
  // Descriptors are short: close if that interrupts no request.
  virtual bool evict() { return false; }
  // When eviction is not enough, those that hold most are told to shed: to end at once.
  virtual Holding holding() const { return {}; }
  virtual void shed() {}

  bool retired() const { return retired_; }

 protected:
  Loop& loop() const { return loop_; }
  void retire();

 private:
  Loop& loop_;
  bool retired_ = false;
};

// Makes a Resident.
template <typename T, typename... Args>
T& spawn(Args&&... args) {
  return *new T(std::forward<Args>(args)...);
}

enum class Origin : uint8_t {
  kAccepted,  // Any error ends it at once.
  kDialled,   // Still connecting. What the peer sent before an error is delivered first.
};

// How a loop waits, and how its sockets read and write.
class Driver {
 public:
  virtual ~Driver() = default;
  virtual std::string_view name() const = 0;
  // Null on failure.
  virtual std::unique_ptr<Channel> adopt(Fd socket, Origin origin) = 0;
  // Waits, sets the loop's time, and hands out events, the poller's too. -1 waits for ever.
  virtual void wait(int timeout_ms) = 0;
};

// kAuto is io_uring where the kernel allows it.
enum class Io : uint8_t { kAuto, kEpoll, kUring };

class Loop {
 public:
  static Result<std::unique_ptr<Loop>> create(Io io = Io::kEpoll);
  ~Loop();

  // Until stop(); then destroys every resident.
  void run();
  void stop() { stopped_ = true; }
  void turn(bool may_wait = true);
  void destroy_residents();

  // The one call that other threads may make.
  void post(std::function<void()> work);

  // Later in this turn.
  void defer(Task& task) {
    if (!task.linked()) tasks_.push_back(task);
  }
  // In the next turn, so that others go first.
  void yield(Task& task) { next_tasks_.push_back(task); }

  void drain();
  bool draining() const { return draining_; }
  // Asks some residents, oldest first, until one frees a descriptor.
  bool evict_one();
  template <typename Visit>
  void for_each_resident(Visit visit) {
    residents_.for_each(visit);
  }
  void after_each_turn(Callback callback) { after_turn_ = callback; }

  Time now() const { return timers_.now(); }
  Timers& timers() { return timers_; }
  Poller& poller() { return poller_; }
  Driver& driver() { return *driver_; }

 private:
  friend class Resident;

  Loop();
  int timeout_ms() const;
  void run_posted();

  Timers timers_;
  Poller poller_;
  std::unique_ptr<Driver> driver_;
  List<Task> tasks_;
  List<Task> next_tasks_;
  List<Resident> residents_;
  List<Resident> retired_;
  Callback after_turn_;
  bool stopped_ = false;
  bool draining_ = false;

  Fd doorbell_;
  Watch doorbell_watch_;
  std::mutex posted_mutex_;
  std::vector<std::function<void()>> posted_;
};

inline Resident::Resident(Loop& loop) : loop_(loop) { loop.residents_.push_back(*this); }

inline void Resident::retire() {
  retired_ = true;
  loop_.retired_.push_back(*this);
}

}  // namespace minke::net
