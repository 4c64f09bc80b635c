// A list whose items carry their own links, so that joining and leaving allocate nothing.
#pragma once

namespace minke::net {

// A base class of items of type T. An item leaves its list when it is destroyed.
template <typename T>
class Link {
 public:
  Link& operator=(const Link&) = delete;
  ~Link() { unlink(); }

  bool linked() const { return next_ != this; }
  void unlink() {
    next_->previous_ = previous_;
    previous_->next_ = next_;
    next_ = previous_ = this;
  }

 private:
  template <typename>
  friend class List;
  friend T;

  Link() = default;
  Link(const Link&) = delete;

  Link* next_ = this;
  Link* previous_ = this;
};

template <typename T>
class List {
 public:
  bool empty() const { return !ends_.linked(); }
  T* front() { return item(ends_.next_); }  // These give null past the end.
  T* back() { return item(ends_.previous_); }
  T* after(const Link<T>& link) { return item(link.next_); }
  const T* front() const { return item(ends_.next_); }
  const T* after(const Link<T>& link) const { return item(link.next_); }

  // Takes the item out of any list that it is in.
  void push_back(Link<T>& link) {
    link.unlink();
    link.next_ = &ends_;
    link.previous_ = ends_.previous_;
    ends_.previous_ = ends_.previous_->next_ = &link;
  }

  T* pop_front() {
    T* first = front();
    ends_.next_->unlink();
    return first;
  }

  void take_all(List& other) {
    while (!other.empty()) push_back(*other.ends_.next_);
  }

  // Visits the items that the list holds now. `visit` may add and remove any.
  template <typename Visit>
  void for_each(Visit visit) {
    List rest;
    rest.take_all(*this);
    while (T* next = rest.front()) {
      push_back(*next);
      visit(*next);
    }
  }

 private:
  T* item(Link<T>* link) const { return link == &ends_ ? nullptr : static_cast<T*>(link); }

  Link<T> ends_;
};

}  // namespace minke::net
