#pragma once

#include <pthread.h>

#include <thread>

#include "runtime/net/loop.h"

namespace minke::server {

// Runs a loop on a thread of its own. Declare it after all that the loop's residents use: its end
// stops the loop, and they are destroyed on that thread.
class LoopThread {
 public:
  LoopThread(net::Loop& loop, const char* name) : loop_(loop), thread_([&loop] { loop.run(); }) {
    pthread_setname_np(thread_.native_handle(), name);
  }
  ~LoopThread() {
    loop_.post([this] { loop_.stop(); });
    thread_.join();
  }

 private:
  net::Loop& loop_;
  std::thread thread_;
};

}  // namespace minke::server
