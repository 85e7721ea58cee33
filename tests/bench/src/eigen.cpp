// Expression templates, fixed-size vector code and blocked kernels as Eigen makes them.
#include <Eigen/Dense>

Eigen::VectorXd fit(const Eigen::MatrixXd &samples, const Eigen::VectorXd &observed) {
  return (samples.transpose() * samples).ldlt().solve(samples.transpose() * observed);
}

Eigen::Vector3f principalAxis(const Eigen::Matrix3f &covariance) {
  return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f>(covariance).eigenvectors().col(2);
}

Eigen::Matrix4f view(const Eigen::Quaternionf &from, const Eigen::Quaternionf &to, float t, const Eigen::Vector3f &eye) {
  return (Eigen::Translation3f(eye) * from.slerp(t, to)).matrix().inverse();
}
